#include "engine/allowance.h"

struct Allowance {
    const Suite *suite;
    const Config *config;
    GMutex lock; /* for what follows */
    double baseline;
    Usage limits;
};

Allowance *allowance_new(const Suite *suite, const Config *config)
{
    Allowance *allowance = g_new(Allowance, 1);
    *allowance = (Allowance){suite, config, .baseline = suite->seconds, .limits = suite->limits};
    g_mutex_init(&allowance->lock);
    return allowance;
}

void allowance_free(Allowance *allowance)
{
    g_mutex_clear(&allowance->lock);
    g_free(allowance);
}

/* The reference would have spent some of its time on the other tests. */
Usage allowance_for(Allowance *allowance, const GArray *tests)
{
    double own = tests ? suite_seconds_of(allowance->suite, tests) : G_MAXDOUBLE;
    HOLD(&allowance->lock);
    Usage limits = allowance->limits;
    limits.seconds -= MAX(allowance->baseline - own, 0);
    return limits;
}

bool allowance_is_near(const Allowance *allowance, const Outcome *outcome)
{
    double least = runner_limits(allowance->config, (Usage){0}).seconds;
    double always_left = least - least / config_number(allowance->config, OPTION_TIMEOUT_FACTOR);
    return same(outcome->reason, "time") || outcome->used.seconds > always_left;
}

/* A fast runner may need more room than the plain command. */
void allowance_correct(Allowance *allowance, Usage used, bool time_may_fall)
{
    Usage own = runner_limits(allowance->config, used);
    HOLD(&allowance->lock);
    Usage *limits = &allowance->limits;
    limits->memory = MAX(limits->memory, own.memory);
    limits->written = MAX(limits->written, own.written);
    if (time_may_fall || own.seconds > limits->seconds) {
        allowance->baseline = used.seconds;
        limits->seconds = own.seconds;
    }
}

bool outcome_stands(const Outcome *outcome, Usage given, Usage right)
{
    if (same(outcome->reason, "time"))
        return right.seconds <= given.seconds;
    if (same(outcome->reason, "memory"))
        return right.memory <= given.memory;
    if (same(outcome->reason, "output"))
        return right.written <= given.written;
    return right.seconds >= MIN(given.seconds, outcome->used.seconds);
}
