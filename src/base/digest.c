#include "base/digest.h"

Digest *digest_new(void)
{
    return g_checksum_new(G_CHECKSUM_SHA256);
}

void digest_add_part(Digest *digest, const char *text, gsize length)
{
    guint64 prefix = GUINT64_TO_LE(length);
    g_checksum_update(digest, (const guchar *)&prefix, sizeof prefix);
    g_checksum_update(digest, (const guchar *)text, (gssize)length);
}

void digest_add(Digest *digest, const char *text)
{
    digest_add_part(digest, text ? text : "", text ? strlen(text) : 0);
}

void digest_add_json(Digest *digest, const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_COMPACT);
    digest_add(digest, text);
}

char *digest_text(Digest *digest, gsize length)
{
    return g_strndup(g_checksum_get_string(digest), length);
}
