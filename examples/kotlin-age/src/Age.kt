fun isAdult(age: Int): Boolean = age >= 18
