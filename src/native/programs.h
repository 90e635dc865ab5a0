/* The programs that a test command starts. Each is an object with
 *   name     unique, and the same in each run
 *   words    its command line
 *   env      what its environment has beside the workspace's, PWD included
 *   harness  its row among the harnesses, if its tests can be chosen
 *   passes   an exit status that also passes; or `fails`, if any does but 0
 *   listens  if it may listen on a port */
#pragma once

#include "native/builder.h"
#include "native/harness.h"

/* Takes `env`, which may be NULL. Returns the new program, which the build owns. */
json_t *programs_add(Build *build, const char *name, char *const *words, json_t *env);

/* Adds one that runs a line of the shell. */
json_t *programs_add_script(Build *build, const char *name, const char *script);

/* Runs a test command that calls the spy for each program, and adds those. `name_of` returns a new
 * string. */
bool programs_spy(Build *build, const char *script,
                  char *(*name_of)(const Build *build, const char *folder, char *const *words),
                  GError **error);

/* Runs a program with `more` words, if given. */
bool program_run(Workspace *workspace, const json_t *program, char *const *more, Meter *meter,
                 bool *has_passed, GError **error);

/* The words of a file that ends each with a zero. */
GStrv programs_read_words(const char *path);

/* A test's key is its program's name and then, if that has a harness, this and its own name. */
#define KEY_SEPARATOR " :: "

/* The test command without these ListedTests, as a new string; NULL if that cannot be said. */
char *programs_leave_out(const Builder *builder, const Workspace *workspace,
                         const GPtrArray *tests);

/* NULL if it has none. */
const Harness *program_harness(const json_t *program);

bool program_has(const json_t *program, const char *key);

/* Within the key of one of its tests; NULL if the program is one test. */
const char *program_test_name(const json_t *program, const char *key);
