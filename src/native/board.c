#include "native/board.h"

#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* A test reaches little of a large project, so most stretches need only a quick look. */
#define STRETCH 512

gsize board_size(guint mutant_count)
{
    return sizeof(Board) + (mutant_count + 1) * sizeof(gint64);
}

Board *board_open(const char *path, guint mutant_count, GError **error)
{
    gsize size = board_size(mutant_count);
    g_auto(Descriptor) file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    Board *board = file >= 0 && ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (board == MAP_FAILED)
        fail_errno(error, "cannot write %s", path);
    return board == MAP_FAILED ? NULL : board;
}

void board_close(Board *board, guint mutant_count)
{
    munmap(board, board_size(mutant_count));
}

gint64 board_take_hits(Board *board, guint mutant_count, GArray *sites)
{
    static const gint64 unhit[STRETCH];
    gint64 rounds = board->hits[0];
    gint64 most = 0;
    board->hits[0] = 0;
    for (gsize first = 1; first <= mutant_count; first += STRETCH) {
        gsize count = MIN(STRETCH, mutant_count + 1 - first);
        if (memcmp(&board->hits[first], unhit, count * sizeof *unhit) == 0)
            continue;
        for (gsize number = first; number < first + count; number++) {
            if (sites && board->hits[number])
                g_array_append_val(sites, number);
            most = MAX(most, board->hits[number]);
            board->hits[number] = 0;
        }
    }
    return rounds + most;
}
