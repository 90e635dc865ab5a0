#include "base/parallel.h"

#include <stdatomic.h>

typedef struct {
    void (*step)(void *data, guint index);
    void *data;
    guint count;
    atomic_uint next;
} Loop;

static gpointer take_steps(gpointer data)
{
    Loop *loop = data;
    for (guint index; (index = loop->next++) < loop->count;)
        loop->step(loop->data, index);
    return NULL;
}

void parallel_for(guint count, guint threads, void (*step)(void *data, guint index), void *data)
{
    Loop loop = {step, data, count, 0};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    while (helpers->len + 1 < MIN(threads, count))
        g_ptr_array_add(helpers, g_thread_new("parallel", take_steps, &loop));
    take_steps(&loop);
    FOR_EACH (GThread, helper, helpers)
        g_thread_join(helper);
}
