bool is_adult(int age);

int main()
{
    return !is_adult(30) || is_adult(5);
}
