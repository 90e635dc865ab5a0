/* SHA-256 of a row of texts. */
#pragma once

#include "base/base.h"

typedef GChecksum Digest;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, g_checksum_free)

Digest *digest_new(void);

/* Each is told apart from the next. `text` may be NULL. */
void digest_add(Digest *digest, const char *text);
void digest_add_part(Digest *digest, const char *text, gsize length);
void digest_add_json(Digest *digest, const json_t *value);

/* The first `length` hex digits, as a new string. Nothing can be added after this. */
char *digest_text(Digest *digest, gsize length);

/* Ample for telling the states of one project apart. */
#define DIGEST_LENGTH 24
