/* Goes before each C or C++ source that has switches. It includes nothing, since the source may
 * still want to choose the features of the system's headers. */
#ifndef SABOT_AGENT
#define SABOT_AGENT
#pragma GCC system_header

#define SABOT_TEXT(name) #name
#define SABOT_SYMBOL(prefix, name) __asm__(SABOT_TEXT(prefix) name)
#define SABOT_UNWATCHED __attribute__((no_sanitize_thread, unused))

/* See src/native/board.h. */
struct sabot_board {
    long long mutant, steps_left, hits[1];
};

#ifdef __cplusplus
extern "C" {
#endif
int sabot_open(const char *, int, ...) SABOT_SYMBOL(__USER_LABEL_PREFIX__, "open");
int sabot_close(int) SABOT_SYMBOL(__USER_LABEL_PREFIX__, "close");
void *sabot_mmap(void *, __SIZE_TYPE__, int, int, int, long)
    SABOT_SYMBOL(__USER_LABEL_PREFIX__, "mmap");
#ifdef __cplusplus
}
#endif

static volatile struct sabot_board *sabot_shared;
/* The sites from this one on, and how many more, that the board has to hear of. */
static unsigned sabot_first, sabot_more = ~0U;

SABOT_UNWATCHED __attribute__((constructor)) static void sabot_attach(void)
{
    const int read_write = 2, may_read_and_write = 3, shared = 1;
    int file = sabot_open("SABOT_BOARD", read_write);
    sabot_shared =
        (struct sabot_board *)sabot_mmap(0, SABOT_SIZE, may_read_and_write, shared, file, 0);
    sabot_close(file);
    if (sabot_shared->mutant >= 0)
        sabot_first = (unsigned)sabot_shared->mutant, sabot_more = 0;
}

SABOT_UNWATCHED static int sabot_on(int site)
{
    if (!sabot_shared)
        sabot_attach();
    if (site && site != sabot_shared->mutant && sabot_shared->mutant >= 0)
        return 0;
    *((volatile long long *)sabot_shared->hits + site) += 1;
    if (--sabot_shared->steps_left < 0)
        __builtin_trap();
    return site && site == sabot_shared->mutant;
}

/* Test builds are not optimised, and this runs for each mutant of each statement. */
#define sabot_on(site) ((!site || site - sabot_first <= sabot_more) && sabot_on(site))
#endif
