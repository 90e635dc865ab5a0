return Age.IsAdult(30) && !Age.IsAdult(5) ? 0 : 1;
