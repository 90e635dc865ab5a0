.PHONY: test

age_test: age.c age_test.c
	$(CC) -o $@ $^

test: age_test
	./age_test
