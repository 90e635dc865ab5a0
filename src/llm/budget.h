/* The tokens that one command may spend. Any thread may call these. */
#pragma once

#include "llm/provider.h"

/* All 0 but for the limit, at first. */
typedef struct {
    gint64 limit, reserved;
    Tokens spent;
    GMutex lock;
    GCond settled;
} Budget;

/* Sets aside the most that a request can cost, and may wait for others to cost less than theirs.
 * False if that is not left. */
bool budget_reserve(Budget *budget, gint64 most);

void budget_settle(Budget *budget, gint64 most, Tokens spent);
