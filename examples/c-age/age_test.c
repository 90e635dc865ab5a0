int is_adult(int age);

int main(void)
{
    return !is_adult(30) || is_adult(5);
}
