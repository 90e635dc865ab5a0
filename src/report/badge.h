#pragma once

#include <stdio.h>

/* A small SVG of a score, which is as score_to_json() makes one. */
void badge_print(FILE *out, const void *score);
