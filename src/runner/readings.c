#include "runner/readings.h"

#include "base/files.h"

void readings_begin(Readings *readings, const Setting *setting)
{
    const Workspace *workspace = setting->workspace;
    if (!readings->watch)
        *readings = (Readings){watch_new(WATCH_READS), 0};
    /* A source that was put back is a new file, which no watch is on. */
    if (readings->mendings != mirror_mendings(workspace->tree)) {
        FOR_EACH (const Source, source, setting->sources) {
            g_autofree char *path = path_join(workspace->root, source->path);
            watch_add(readings->watch, path, source->number);
        }
    }
    readings->mendings = mirror_mendings(workspace->tree);
    readings_take(readings, setting, NULL);
}

void readings_take(Readings *readings, const Setting *setting, GArray *sites)
{
    g_autoptr(GArray) read = array_of(guint);
    watch_take(readings->watch, read);
    for (guint i = 0; sites && i < read->len; i++) {
        const Source *source = setting->sources->pdata[g_array_index(read, guint, i)];
        g_array_append_vals(sites, &(gsize){SITE_OF_READING(source)}, 1);
    }
}

void readings_clear(Readings *readings)
{
    g_clear_pointer(&readings->watch, watch_free);
}
