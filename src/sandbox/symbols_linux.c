/* The symbol tables of a program in the ELF format. */
#include "sandbox/system.h"

#include <link.h>

/* NULL unless all of it lies in the file. */
static const void *part_of(GBytes *binary, gsize offset, gsize item_size, gsize count)
{
    return item_size && count ? g_bytes_get_region(binary, item_size, offset, count) : NULL;
}

static bool table_has(GBytes *binary, const ElfW(Shdr) * table, const ElfW(Shdr) * texts,
                      const char *name)
{
    gsize count = table->sh_size / sizeof(ElfW(Sym));
    const ElfW(Sym) *symbols = part_of(binary, table->sh_offset, sizeof *symbols, count);
    for (gsize i = 0; symbols && i < count; i++) {
        const char *own =
            part_of(binary, texts->sh_offset + symbols[i].st_name, strlen(name) + 1, 1);
        if (own && memcmp(own, name, strlen(name) + 1) == 0)
            return true;
    }
    return false;
}

bool system_has_symbol(GBytes *binary, const char *name)
{
    const ElfW(Ehdr) *head = part_of(binary, 0, sizeof *head, 1);
    const ElfW(Shdr) *sections =
        head && memcmp(head->e_ident, ELFMAG, SELFMAG) == 0 && head->e_shentsize == sizeof *sections
            ? part_of(binary, head->e_shoff, sizeof *sections, head->e_shnum)
            : NULL;
    for (guint i = 0; sections && i < head->e_shnum; i++) {
        const ElfW(Shdr) *each = &sections[i];
        if ((each->sh_type == SHT_DYNSYM || each->sh_type == SHT_SYMTAB) &&
            each->sh_link < head->e_shnum &&
            table_has(binary, each, &sections[each->sh_link], name))
            return true;
    }
    return false;
}
