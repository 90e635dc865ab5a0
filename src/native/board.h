/* The file that a program with switches maps into its memory. Its path is compiled in, so the
 * mutant is on in each thread and child process, whatever becomes of the environment. */
#pragma once

#include "base/base.h"

/* Each site counts its hits. Otherwise only loops and the mutant do, and each of those is a step.
 */
#define BOARD_SURVEY (-1)

typedef struct {
    gint64 mutant;     /* its number, or 0 */
    gint64 steps_left; /* a program ends when this falls below 0 */
    gint64 hits[];     /* by number; 0 is a round of a loop */
} Board;

gsize board_size(guint mutant_count);

Board *board_open(const char *path, guint mutant_count, GError **error);
void board_close(Board *board, guint mutant_count);

/* Appends the gsize of each mutant that has been hit, if asked, and forgets them. Returns the
 * most steps that the same run would have counted with any one mutant. */
gint64 board_take_hits(Board *board, guint mutant_count, GArray *sites);
