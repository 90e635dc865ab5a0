#include "base/embedded.h"

#include "base/base.h"

const char *embedded_text(const char *path)
{
    const EmbeddedFile *file = embedded_files;
    while (file->path && !same(file->path, path))
        file++;
    return file->text;
}
