/* The test programs of a C or C++ project, as CTest or Meson would start them. */
#pragma once

#include "native/builder.h"

/* Whether the test command is one of those two. */
bool cc_tests_are_listed(const Config *config);

/* Adds none if the command is to run as it is. */
bool cc_tests_find(Build *build, GError **error);
