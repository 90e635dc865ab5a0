#include "source/source.h"

#include "base/files.h"
#include "base/text.h"

#include <sys/stat.h>

#define BOM "\xef\xbb\xbf"
#define BOM_LENGTH 3
/* A column is found in this many steps, however long its line. */
#define BLOCK 128

static bool begins_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static void index_lines(Source *source)
{
    source->line_starts = array_of(guint);
    source->characters = array_of(guint);
    source->wide = array_of(guint);
    const char *text = source->text;
    for (guint at = 0, characters = 0; at <= source->length; at++) {
        if (at % BLOCK == 0)
            g_array_append_val(source->characters, characters);
        characters += begins_character(text[at]);
        if ((text[at] & 0xf8) == 0xf0)
            g_array_append_val(source->wide, at);
        if (at == 0 || text[at - 1] == '\n' || (text[at - 1] == '\r' && text[at] != '\n'))
            g_array_append_val(source->line_starts, at);
    }
}

static void index_disk_offsets(Source *source)
{
    source->disk_offsets = array_of(guint);
    GIConv converter = g_iconv_open(source->encoding, "UTF-8");
    guint disk_offset = 0;
    for (const char *at = source->text; *at; at = g_utf8_next_char(at)) {
        gsize width = g_utf8_next_char(at) - at;
        for (gsize i = 0; i < width; i++)
            g_array_append_val(source->disk_offsets, disk_offset);
        if (width > 1)
            g_free(g_convert_with_iconv(at, (gssize)width, converter, NULL, &width, NULL));
        disk_offset += width;
    }
    g_array_append_val(source->disk_offsets, disk_offset);
    g_iconv_close(converter);
}

static bool decode(Source *source, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(source->bytes, &size);
    source->has_bom = size >= BOM_LENGTH && memcmp(data, BOM, BOM_LENGTH) == 0;
    gsize skipped = source->has_bom ? BOM_LENGTH : 0;
    const char *encoding = source->encoding ? source->encoding : "UTF-8";
    gsize length = 0;
    source->text = g_convert(size ? data + skipped : "", (gssize)(size - skipped), "UTF-8",
                             encoding, NULL, &length, NULL);
    source->decoded = g_bytes_new_take(source->text, source->text ? length : 0);
    if (!source->text || !g_utf8_validate_len(source->text, length, NULL))
        return fail(error, FAULT_USAGE,
                    "%s is not %s text. Save it as UTF-8, or declare its encoding", source->path,
                    encoding);
    source->length = length;
    if (g_bytes_equal(source->bytes, source->decoded)) {
        g_bytes_unref(source->bytes);
        source->bytes = g_bytes_ref(source->decoded);
    }
    return true;
}

/* Takes `bytes`. */
static Source *source_new(const char *path, GBytes *bytes, const char *encoding, GError **error)
{
    g_autoptr(Source) source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->bytes = bytes;
    source->encoding = g_strdup(encoding);
    if (!decode(source, error))
        return NULL;
    source->hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source->bytes);
    index_lines(source);
    if (encoding)
        index_disk_offsets(source);
    return g_steal_pointer(&source);
}

/* iconv's name for the encoding that `data` declares; NULL for UTF-8. */
static char *declared_encoding(const GRegex *declaration, const char *data, gsize size)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!declaration || !size ||
        !g_regex_match_full(declaration, data, (gssize)size, 0, 0, &match, NULL))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1);
    if (text_matches("(?i)^utf[-_]?8", name))
        return NULL;
    g_autoptr(GRegex) separator = g_regex_new("(?<=latin)[-_]", G_REGEX_CASELESS, 0, NULL);
    return g_strdelimit(g_regex_replace(separator, name, -1, 0, "", 0, NULL), "_", '-');
}

Source *source_read(const char *root, const char *path, Encodings encodings, GError **error)
{
    g_autofree char *absolute = path_join(root, path);
    struct stat status;
    if (stat(absolute, &status) == 0 && status.st_size > SOURCE_SIZE_LIMIT) {
        fail(error, FAULT_USAGE, "%s is over the limit of %d MiB for a source file", path,
             (int)(SOURCE_SIZE_LIMIT / MEBIBYTE));
        return NULL;
    }
    char *data;
    gsize size;
    if (!g_file_get_contents(absolute, &data, &size, error))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    return source_from_bytes(path, bytes, encodings, error);
}

Source *source_from_bytes(const char *path, GBytes *bytes, Encodings encodings, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *encoding = declared_encoding(encodings.declaration, data, size);
    if (!encoding && size && !g_utf8_validate_len(data, size, NULL))
        encoding = g_strdup(encodings.other);
    return source_new(path, g_bytes_ref(bytes), encoding, error);
}

static GBytes *encode(const char *text, const char *encoding)
{
    gsize size = strlen(text);
    char *data = encoding ? g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL) : NULL;
    return data ? g_bytes_new_take(data, size) : g_bytes_new(text, strlen(text));
}

Source *source_from_text(const char *path, const char *text, const char *encoding, bool has_bom,
                         GError **error)
{
    g_autofree char *marked = g_strconcat(has_bom ? BOM : "", text, NULL);
    return source_new(path, encode(marked, encoding), encoding, error);
}

void source_free(Source *source)
{
    g_free(source->path);
    g_bytes_unref(source->bytes);
    g_free(source->hash);
    g_free(source->encoding);
    g_bytes_unref(source->decoded);
    g_clear_pointer(&source->line_starts, g_array_unref);
    g_clear_pointer(&source->wide, g_array_unref);
    g_clear_pointer(&source->characters, g_array_unref);
    g_clear_pointer(&source->disk_offsets, g_array_unref);
    g_free(source);
}

bool source_is_current(const Source *source, const char *root)
{
    g_autofree char *path = path_join(root, source->path);
    char *data;
    gsize size;
    if (!g_file_get_contents(path, &data, &size, NULL))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    return g_bytes_equal(bytes, source->bytes);
}

/* How many of the ascending numbers are less than `bound`. */
static guint count_below(const GArray *numbers, gint64 bound)
{
    guint low = 0;
    for (guint high = numbers->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(numbers, guint, middle) < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint source_line_of(const Source *source, guint offset)
{
    return count_below(source->line_starts, (gint64)offset + 1);
}

static guint characters_before(const Source *source, guint offset)
{
    guint count = g_array_index(source->characters, guint, offset / BLOCK);
    for (guint at = offset - offset % BLOCK; at < offset; at++)
        count += begins_character(source->text[at]);
    return count;
}

Position source_position(const Source *source, guint offset)
{
    guint line = source_line_of(source, offset);
    guint start = source_line_start(source, line);
    return (Position){line,
                      characters_before(source, offset) - characters_before(source, start) + 1};
}

guint source_utf16_offset(const Source *source, guint offset)
{
    return characters_before(source, offset) + count_below(source->wide, offset);
}

Position source_utf16_position(const Source *source, guint offset)
{
    guint line = source_line_of(source, offset);
    guint start = source_utf16_offset(source, source_line_start(source, line));
    return (Position){line, source_utf16_offset(source, offset) - start + 1};
}

guint source_line_start(const Source *source, guint line)
{
    return g_array_index(source->line_starts, guint, line - 1);
}

guint source_line_end(const Source *source, guint line)
{
    guint start = source_line_start(source, line);
    return start + strcspn(source->text + start, "\r\n");
}

guint source_to_disk_offset(const Source *source, guint offset)
{
    guint encoded =
        source->disk_offsets ? g_array_index(source->disk_offsets, guint, offset) : offset;
    return encoded + (source->has_bom ? BOM_LENGTH : 0);
}

bool source_from_disk_offset(const Source *source, gint64 disk_offset, guint *offset)
{
    gint64 found = disk_offset - (source->has_bom ? BOM_LENGTH : 0);
    if (source->disk_offsets)
        found = count_below(source->disk_offsets, found);
    if (found < 0 || found > source->length || !begins_character(source->text[found]))
        return false;
    *offset = found;
    return source_to_disk_offset(source, *offset) == disk_offset;
}

GBytes *source_encode(const Source *source, const char *text)
{
    return encode(text, source->encoding);
}
