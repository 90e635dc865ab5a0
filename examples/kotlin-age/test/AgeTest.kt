fun main() = check(isAdult(30) && !isAdult(5))
