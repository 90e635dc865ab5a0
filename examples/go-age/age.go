package age

func IsAdult(age int) bool {
	return age >= 18
}
