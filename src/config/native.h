/* What the test command of a Go, Rust, C or C++ project allows. */
#pragma once

#include "config/config.h"

/* The runner that compiles once for all of these languages, or NULL. */
const char *native_runner_for(const GPtrArray *languages);

/* Whether a command is one call of that tool: "go test", "cargo test", "ctest" or "meson test". */
bool native_is_call(const char *command, const char *tool);

/* These two return new strings, for a call of `go test` or `cargo test`. */
char *native_insert(const char *command, const char *words);
/* With another subcommand, and only the options that decide what is built. */
char *native_rephrase(const char *command, const char *subcommand);

/* Words of the shell for all packages of the module, or of the workspace. */
const char *native_go_packages(const Config *config);

/* Sets the runner. `hindrance` gets a new string if the fast one cannot be used, and says why. */
bool native_choose_runner(Config *config, const char *runner, char **hindrance, GError **error);

/* A plain call, in which the tool takes the place of the shell. A new string. */
char *native_without_shell(const char *call);
