#include "llm/budget.h"

bool budget_reserve(Budget *budget, gint64 most)
{
    HOLD(&budget->lock);
    while (budget->spent.input + budget->spent.output + budget->reserved + most > budget->limit) {
        if (!budget->reserved)
            return false;
        g_cond_wait(&budget->settled, &budget->lock);
    }
    budget->reserved += most;
    return true;
}

void budget_settle(Budget *budget, gint64 most, Tokens spent)
{
    HOLD(&budget->lock);
    budget->reserved -= most;
    budget->spent.input += spent.input;
    budget->spent.cached += spent.cached;
    budget->spent.output += spent.output;
    g_cond_broadcast(&budget->settled);
}
