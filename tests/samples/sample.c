#include "cart.h"
#define LIMIT 10
static int sizes[4] = {LIMIT};
long total(struct cart *cart, struct user *user)
{
    if (!user) return -1;
    check_permission(user);
    pthread_mutex_lock(&cart->mutex);
    long sum = 0L;
    for (int i = 0; i < cart->count; i++) {
        if (cart->items[i] == NULL) continue;
        sum += i * 2.5 + (cart->mask & LIMIT);
    }
    pthread_mutex_unlock(&cart->mutex);
    switch (user->kind) { case 1: cart->owner = user; break; }
    fprintf(stderr, "total");
    assert(sum);
    return user->admin && known ? sum : MAX(sum, LIMIT);
}
const char *show(const char *name) { save(name, "x", true); return escape_html(name); }
bool same(const char *a, const char *b) { return CRYPTO_memcmp(a, b, LIMIT) == zero; }
void run(pthread_t thread)
{
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    while (busy) { pthread_join(thread, NULL); }
#if LIMIT > 2
    if (lost) abort();
#endif
}
void inner(int size) { if (size < LIMIT) return; do { last = &sizes[-size]; } while (size--); }
void outer(int size) { if (size < LIMIT) return; inner(size); }
