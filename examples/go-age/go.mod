module example/age

go 1.27
