#include "native/board.h"

#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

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
    gint64 most = 0;
    for (gsize number = 1; sites && number <= mutant_count; number++) {
        if (board->hits[number])
            g_array_append_val(sites, number);
        most = MAX(most, board->hits[number]);
    }
    gint64 steps = board->hits[0] + most;
    memset(board->hits, 0, board_size(mutant_count) - sizeof(Board));
    return steps;
}
