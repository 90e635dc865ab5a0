static class Age
{
    public static bool IsAdult(int age) => age >= 18;
}
