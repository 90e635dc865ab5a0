class Age {
    static boolean isAdult(int age) {
        return age >= 18;
    }
}
