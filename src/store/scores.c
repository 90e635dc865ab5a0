#include "store/scores.h"

#include "base/files.h"
#include "store/folder.h"

#define SCORES_NAME "runs/scores.json"

json_t *score_to_json(const Manifest *manifest, gint64 time, bool is_partial)
{
    Tally tally = tally_mutants(manifest->mutants);
    return json_pack("{sI si si sb}", "time", (json_int_t)time, "detected", tally_detected(&tally),
                     "undetected", tally_undetected(&tally), "partial", is_partial);
}

json_t *scores_read(const char *root)
{
    g_autofree char *path = path_join(root, STORE_FOLDER, SCORES_NAME);
    g_autoptr(json_t) scores = json_load_file(path, 0, NULL);
    return json_is_array(scores) ? g_steal_pointer(&scores) : json_array();
}

bool scores_add(const char *root, const Manifest *manifest, bool is_partial, GError **error)
{
    g_auto(Descriptor) lock = store_lock(root, error);
    g_autoptr(json_t) scores = scores_read(root);
    json_array_append_new(scores, score_to_json(manifest, time(NULL), is_partial));
    while (json_array_size(scores) > MOST_SCORES)
        json_array_remove(scores, 0);
    g_autofree char *path = lock < 0 ? NULL : store_path_for_writing(root, SCORES_NAME, error);
    return path && file_replace(path, file_print_json, scores, error);
}
