#include "engine/history.h"

#include "base/files.h"
#include "reuse/context.h"

struct History {
    const Project *project;
    Database *database;
    Inventory *inventory;
    GHashTable *contexts; /* by part; NULL where it takes a set-up to know */
    char *digest;         /* of all that the run rests on; NULL if that is not known */
    Archive *archive;
    bool is_repeat;
};

History *history_open(const Project *project, Database *database)
{
    const Config *config = project->config;
    History *history = g_new(History, 1);
    *history = (History){project, database, inventory_take(config, project->entries),
                         .contexts = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(Digest) digest = digest_new();
    g_autofree char *files = inventory_digest(history->inventory, NULL);
    digest_add(digest, files);
    digest_add_json(digest, config->values[OPTION_FULL_MATRIX]);
    digest_add_json(digest, config->values[OPTION_DISABLED_FILTERS]);
    bool is_known = true;
    FOR_EACH (const Project, part, project->parts) {
        if (!tally_mutants(part->mutants).of[STATUS_PENDING])
            continue;
        char *context = config_text(part->config, OPTION_SETUP_COMMAND)
                            ? NULL
                            : context_digest(part, history->inventory, config->root);
        g_hash_table_insert(history->contexts, (gpointer)part, context);
        digest_add(digest, context);
        is_known = is_known && context;
    }
    history->digest = is_known ? digest_text(digest, DIGEST_LENGTH) : NULL;
    return history;
}

void history_free(History *history)
{
    inventory_free(history->inventory);
    g_hash_table_unref(history->contexts);
    g_free(history->digest);
    g_clear_pointer(&history->archive, archive_free);
    g_free(history);
}

static bool is_decided(const Mutant *earlier, const Mutant *mutant)
{
    Status status = earlier ? earlier->verdict.status : STATUS_PENDING;
    return status != STATUS_PENDING && status != STATUS_ERROR &&
           (status != STATUS_IGNORED || earlier->verdict.runner ||
            same(earlier->verdict.reason, REASON_UNPARSABLE)) &&
           same(earlier->edits->source->hash, mutant->edits->source->hash);
}

bool history_repeat(History *history, Manifest *manifest, Events *events)
{
    const Project *project = history->project;
    g_autoptr(Manifest) last = history->digest && config_flag(project->config, OPTION_CACHE)
                                   ? manifest_load(project->config->root, NULL)
                                   : NULL;
    if (!last || !same(last->basis, history->digest))
        return false;
    g_autoptr(GHashTable) by_id = mutants_by_id(last->mutants);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    FOR_EACH (Mutant, mutant, project->mutants) {
        if (mutant->verdict.status != STATUS_PENDING)
            continue;
        if (!is_decided(g_hash_table_lookup(by_id, mutant->id), mutant))
            return false;
        g_ptr_array_add(pending, mutant);
    }
    history->is_repeat = true;
    events_say(events, EVENT_NOTE,
               "Nothing has changed since the last run. --no-cache tests all again");
    events_send(events, (Event){.kind = EVENT_PLAN, .total = pending->len});
    FOR_EACH (Mutant, mutant, pending) {
        Mutant *earlier = g_hash_table_lookup(by_id, mutant->id);
        mutant->verdict = earlier->verdict;
        mutant->is_reused = earlier->verdict.status != STATUS_IGNORED;
        mutant->killers = g_steal_pointer(&earlier->killers);
        mutant->reach = g_steal_pointer(&earlier->reach);
        events_send(events, (Event){.kind = EVENT_VERDICT, .mutant = mutant});
    }
    events_send(events, (Event){.kind = EVENT_DONE});
    g_array_append_vals(manifest->tests, last->tests->data, last->tests->len);
    return true;
}

bool history_is_repeat(const History *history)
{
    return history->is_repeat;
}

/* The workspaces were copied after the inventory was taken. */
static bool is_inventory_current(const History *history)
{
    g_autoptr(Inventory) now = inventory_take(history->project->config, history->project->entries);
    g_autofree char *before = inventory_digest(history->inventory, NULL);
    g_autofree char *after = inventory_digest(now, NULL);
    return same(before, after);
}

bool history_join(History *history, Engine *engine, GError **error)
{
    const Project *part = engine->project;
    const Config *config = history->project->config;
    if (!is_inventory_current(history)) {
        events_say(
            part->events, EVENT_WARNING,
            "files changed while sabot was starting, so no verdict is reused, or kept for reuse");
        g_clear_pointer(&history->digest, g_free);
        return true;
    }
    if (!history->archive)
        history->archive =
            archive_open(config->root, history->database, history->project->sources, error);
    if (!history->archive)
        return false;
    const char *known = g_hash_table_lookup(history->contexts, part);
    const Workspace *workspace = ((const Worker *)engine->workers->pdata[0])->setting.workspace;
    g_autofree char *context =
        known ? g_strdup(known) : context_digest(part, history->inventory, workspace->root);
    g_autofree char *copy = path_join(engine->sandbox->master, engine->sandbox->project_path);
    Basis *basis = basis_new(history->inventory, context, copy, part->sources, engine->bodies,
                             engine->bench.suite);
    Trust trust = !config_flag(config, OPTION_CACHE)        ? TRUST_NONE
                  : config_flag(config, OPTION_FULL_MATRIX) ? TRUST_UNDETECTED
                                                            : TRUST_ALL;
    return (engine->bench.recall = recall_new(history->archive, basis, trust, error)) != NULL;
}

bool history_close(History *history, Manifest *manifest, GError **error)
{
    const Project *project = history->project;
    manifest->basis = g_strdup(history->digest);
    return !history->archive ||
           archive_publish(history->archive, project_is_whole(project) ? project->mutants : NULL,
                           error);
}
