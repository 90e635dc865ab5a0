/* The five operations, which turn a file into its variants. */
#pragma once

#include "morph/guide.h"
#include "morph/variant.h"

/* The variants by the operations whose bits are set in `wanted`, in the order of their places, in
 * a new array that owns them. Fails if any of the file does not parse. */
GPtrArray *operations_apply(const Guide *guide, const Source *source, guint wanted, GError **error);
