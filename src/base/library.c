#include "base/library.h"

#include <dlfcn.h>

#ifdef __APPLE__
#define FILE_NAME "lib%s.%d.dylib"
#else
#define FILE_NAME "lib%s.so.%d"
#endif

bool library_load(const char *name, int version, const char *package, const Symbol *symbols,
                  GError **error)
{
    g_autofree char *file = g_strdup_printf(FILE_NAME, name, version);
    void *library = dlopen(file, RTLD_NOW);
    for (; library && symbols->name; symbols++) {
        *(void **)symbols->place = dlsym(library, symbols->name);
        if (!*(void **)symbols->place)
            break;
    }
    return (library && !symbols->name) ||
           fail(error, FAULT_INTERNAL, "%s. Install the package %s", dlerror(), package);
}
