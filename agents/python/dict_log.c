/* The callback of CPython's dictionary watchers, for sabot_agent/watcher.py. It is called in the
 * midst of a change, where no Python code may run. It needs no library, so any Python can load it.
 */
#include <stddef.h>
#include <stdint.h>

enum {
    ROOM = 1 << 14,
    SLOTS = 2 * ROOM,
    ALIGNMENT = 16
};

/* NOLINTBEGIN(misc-use-internal-linkage): Python finds these by name. */

/* The address of each dictionary that has changed, once. A full log may lack some. */
uintptr_t entries[ROOM];
size_t count;
const size_t room = ROOM;

static uintptr_t slots[SLOTS];

int note_change(int, const void *dictionary, const void *, const void *)
{
    uintptr_t address = (uintptr_t)dictionary;
    size_t slot = address / ALIGNMENT % SLOTS;
    while (slots[slot] && slots[slot] != address)
        slot = (slot + 1) % SLOTS;
    if (!slots[slot] && count < ROOM)
        slots[slot] = entries[count++] = address;
    return 0;
}

/* NOLINTEND(misc-use-internal-linkage) */
