/* Tests of the parts whose edge cases are out of a command's easy reach. Each runs in an empty
 * folder of its own, and must leave no descriptor open. */
#pragma once

#include "base/files.h"

#include <unistd.h>

void unit_add(const char *path, void (*test)(void));

#define TEST(group, name)                                                                          \
    static void name(void);                                                                        \
    [[gnu::constructor]] static void add_##name(void)                                              \
    {                                                                                              \
        unit_add("/" #group "/" #name, name);                                                      \
    }                                                                                              \
    static void name(void)

/* `call` passes on `&error`. In `pattern`, `*` stands for any text. */
#define ASSERT_FAILS(call, pattern)                                                                \
    do {                                                                                           \
        g_autoptr(GError) error = NULL;                                                            \
        g_assert_true(!(call) && error);                                                           \
        assert_like(error->message, pattern);                                                      \
    } while (false)

void assert_like(const char *text, const char *pattern);

/* Runs a shell script, which must succeed. */
void shell(const char *script);

/* These return interned texts. A listing is as in "a/ a/file=text a/link>target". */
const char *listing(const char *folder);
const char *absolute(const char *path);
const char *taken(char *text);

struct stat status_of(const char *path);
