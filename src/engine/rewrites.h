/* The edits of whole sources by which the baseline puts the tests to the proof. */
#pragma once

#include "source/source.h"

/* With a comment that moves each line of code, and that no formatter or linter would let stand. */
GBytes *rewrite_harmlessly(const Source *source);

/* What no language can load. */
GBytes *rewrite_broken(const Source *source);
