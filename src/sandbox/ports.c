#include "sandbox/ports.h"

#include "base/interrupt.h"
#include "sandbox/system.h"

/* Shares of the ports in use, at which an attempt is repeated, is begun, and is void. */
#define AMPLE 0.25
#define ENOUGH 0.75
#define SHORT 0.9
/* By then the system has freed all that ended attempts have used. */
#define LINGER_SECONDS 65
#define PAUSE_MICROSECONDS 50000
/* The slow count is due after this many times its duration, or this share of new sockets. */
#define RECOUNT_FACTOR 50
#define RECOUNT_SHARE 0.1

static GMutex gate; /* held by whoever waits, or makes an attempt alone */
static GMutex lock; /* for what follows */
static struct {
    int total;
    int counted, sockets;
    gint64 new_sockets; /* since that count */
    int foreign;        /* ports that no waiting has freed */
    double recount_at, short_at, attempt_ended_at;
    guint attempts;
    bool has_waited, has_told;
} ports;

/* Sockets are quick to count, but many may share a port. So this errs upwards between counts. */
static int estimate_in_use(void)
{
    int sockets = system_count_sockets();
    ports.new_sockets += MAX(sockets - ports.sockets, 0);
    ports.sockets = sockets;
    double now = seconds_now();
    if (sockets > AMPLE * ports.total &&
        (now > ports.recount_at || (double)ports.new_sockets > RECOUNT_SHARE * ports.total)) {
        ports.counted = system_count_ports_in_use();
        ports.new_sockets = 0;
        ports.recount_at = now + RECOUNT_FACTOR * (seconds_now() - now);
    }
    return (int)MIN(ports.counted + ports.new_sockets, sockets);
}

/* Of those that sabot's tests could have. The caller holds the lock. */
static double share_in_use(void)
{
    ports.total = ports.total ? ports.total : system_count_ports();
    int in_use = ports.total ? estimate_in_use() : 0;
    ports.foreign = MIN(ports.foreign, in_use);
    double share = (double)(in_use - ports.foreign) / MAX(ports.total - ports.foreign, 1);
    ports.short_at = share >= SHORT ? seconds_now() : ports.short_at;
    return share;
}

static bool try_to_begin(bool alone, double waiting_since)
{
    HOLD(&lock);
    bool is_in_vain = seconds_now() - MAX(waiting_since, ports.attempt_ended_at) > LINGER_SECONDS;
    if (is_in_vain)
        ports.foreign = G_MAXINT;
    double share = share_in_use();
    bool may_begin = is_in_vain || (alone ? !ports.attempts && share <= AMPLE : share <= ENOUGH);
    ports.attempts += may_begin;
    ports.has_waited = ports.has_waited || !may_begin;
    return may_begin;
}

/* The caller holds the gate. */
static bool begin(bool alone, GError **error)
{
    for (double start = seconds_now(); !try_to_begin(alone, start); g_usleep(PAUSE_MICROSECONDS)) {
        if (!interrupt_check(error))
            return false;
    }
    return true;
}

/* Returns when ports were last short. */
static double end(void)
{
    HOLD(&lock);
    ports.attempts--;
    ports.attempt_ended_at = seconds_now();
    share_in_use();
    return ports.short_at;
}

bool ports_attempt(Attempt attempt, void *data, GError **error)
{
    g_mutex_lock(&gate);
    bool has_begun = begin(false, error);
    g_mutex_unlock(&gate);
    if (!has_begun)
        return false;
    double start = seconds_now();
    bool succeeded = attempt(data, error);
    if (end() < start || !succeeded)
        return succeeded;
    HOLD(&gate);
    if (!begin(true, error))
        return false;
    succeeded = attempt(data, error);
    end();
    return succeeded;
}

bool ports_watch(void)
{
    HOLD(&lock);
    if (ports.attempts)
        share_in_use();
    bool is_news = ports.has_waited && !ports.has_told;
    ports.has_told = ports.has_waited;
    return is_news;
}
