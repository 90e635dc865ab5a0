#include "server/document.h"

#include "base/files.h"
#include "engine/scope.h"
#include "mutate/definitions.h"
#include "mutate/proposals.h"
#include "store/database.h"

Document *document_new(const char *uri)
{
    g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    if (!path)
        return NULL;
    char *real = path_resolve(path);
    Document *document = g_new(Document, 1);
    *document = (Document){g_strdup(uri), real ? real : g_steal_pointer(&path),
                           .sites = g_ptr_array_new_with_free_func(g_free),
                           .by_id = g_hash_table_new(g_str_hash, g_str_equal)};
    return document;
}

static void drop_project(Project *project)
{
    Config *config = project->config;
    project_free(project);
    config_free(config);
}

void document_free(Document *document)
{
    g_free(document->uri);
    g_free(document->path);
    g_clear_pointer(&document->draft, source_free);
    g_clear_pointer(&document->project, drop_project);
    g_ptr_array_unref(document->sites);
    g_hash_table_unref(document->by_id);
    g_free(document);
}

const Source *document_saved(const Document *document)
{
    return document->sites->len ? document->project->sources->pdata[0] : NULL;
}

Span site_span(const Site *site, guint start, guint end)
{
    return (Span){start + site->shift, end + site->shift};
}

/* The part of `old` that differs. A new line often begins as the one below it does, so the common
 * end is sought from the start of a line on. */
static Span find_change(const Source *old, const Source *new)
{
    guint shorter = MIN(old->length, new->length);
    guint head = 0;
    guint tail = 0;
    while (head < shorter && old->text[head] == new->text[head])
        head++;
    guint line = source_line_start(old, source_line_of(old, head));
    while (line + tail < shorter &&
           old->text[old->length - tail - 1] == new->text[new->length - tail - 1])
        tail++;
    return (Span){MIN(head, shorter - tail), old->length - tail};
}

static void follow(Document *document, const Source *old, const Source *new)
{
    Span change = find_change(old, new);
    bool breaks_line = change.start == change.end && strchr("\r\n", new->text[change.start]);
    FOR_EACH (Site, site, document->sites) {
        gint64 start = site->home.start + site->shift;
        gint64 end = site->home.end + site->shift;
        if (change.end <= start)
            site->shift += (gint64) new->length - old->length;
        else if (change.start < end || (change.start == end && !breaks_line))
            site->is_edited = true;
    }
}

/* From the saved text. That forgets what has been typed and taken back since. */
static void follow_anew(Document *document)
{
    FOR_EACH (Site, site, document->sites)
        *site = (Site){site->mutant, site->home, .is_edited = !document->draft};
    if (document->draft && document_saved(document) &&
        !same(document_saved(document)->text, document->draft->text))
        follow(document, document_saved(document), document->draft);
}

void document_edit(Document *document, const char *text)
{
    g_autoptr(Source) old = document->draft;
    const Source *saved = document_saved(document);
    document->draft = source_from_text(document->path, text, NULL, false, NULL);
    document->has_news = true;
    if (!old || !document->draft || (saved && same(saved->text, document->draft->text)))
        follow_anew(document);
    else if (!same(old->text, document->draft->text))
        follow(document, old, document->draft);
}

void document_note(Document *document, const Mutant *mutant, Verdict verdict)
{
    Site *site = g_hash_table_lookup(document->by_id, mutant->id);
    if (site && same(mutant->edits->source->hash, site->mutant->edits->source->hash)) {
        site->mutant->verdict = verdict;
        document->has_news = true;
    }
}

static bool have_same_text(const Site *a, const Site *b)
{
    guint length = a->home.end - a->home.start;
    return b->home.end - b->home.start == length &&
           memcmp(a->mutant->edits->source->text + a->home.start,
                  b->mutant->edits->source->text + b->home.start, length) == 0;
}

/* Whether a mutant is ignored has been decided anew. */
static void carry_verdicts(Document *document, const GPtrArray *old_sites)
{
    FOR_EACH (const Site, old, old_sites) {
        const Site *site = g_hash_table_lookup(document->by_id, old->mutant->id);
        if (site && site->mutant->verdict.status == STATUS_PENDING &&
            old->mutant->verdict.status != STATUS_IGNORED && have_same_text(site, old))
            site->mutant->verdict = old->mutant->verdict;
    }
}

bool document_recall(Document *document, GError **error)
{
    const Project *project = document->project;
    if (!project || !database_exists(project->config->root))
        return true;
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)mutant_free);
    FOR_EACH (const Mutant, mutant, project->mutants) {
        if (mutant->verdict.status != STATUS_IGNORED)
            g_ptr_array_add(copies, mutant_copy_pending(mutant));
    }
    g_autoptr(Database) database = database_open(project->config->root, error);
    if (!database || !database_load_verdicts(database, copies, error))
        return false;
    FOR_EACH (const Mutant, copy, copies) {
        if (copy->verdict.status != STATUS_PENDING)
            document_note(document, copy, copy->verdict);
    }
    return true;
}

static bool is_mutated(const Project *project, const char *path)
{
    g_autoptr(GPtrArray) choices =
        scope_choose(project->config, project->entries, NULL, (Breadth){0}, NULL);
    for (guint i = 0; choices && i < choices->len; i++) {
        if (same(((const Choice *)choices->pdata[i])->path,
                 path_below(project->config->root, path)))
            return true;
    }
    return false;
}

static int compare_sites(gconstpointer first, gconstpointer second)
{
    return span_compare(&(*(const Site *const *)first)->home,
                        &(*(const Site *const *)second)->home);
}

static void find_sites(Document *document)
{
    const Project *project = document->project;
    g_autoptr(GArray) definitions =
        project->sources->len ? definitions_find(project->sources->pdata[0]) : NULL;
    FOR_EACH (Mutant, mutant, project->mutants) {
        Site site = {mutant, .home = definitions_around(definitions, mutant->edits)};
        Site *own = g_memdup2(&site, sizeof site);
        g_ptr_array_add(document->sites, own);
        g_hash_table_insert(document->by_id, mutant->id, own);
    }
    g_ptr_array_sort(document->sites, compare_sites);
}

bool document_load(Document *document, Config *config, Events *events, GError **error)
{
    Project *project = project_open(config, events, error);
    if (!project) {
        config_free(config);
        return false;
    }
    Project *old = document->project;
    document->project = project;
    document->has_news = true;
    g_autoptr(GPtrArray) old_sites = document->sites;
    document->sites = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_remove_all(document->by_id);
    bool is_loaded = !is_mutated(project, document->path) ||
                     project_mutate(project, (char *[]){document->path, NULL}, NULL, error);
    find_sites(document);
    follow_anew(document);
    carry_verdicts(document, old_sites);
    g_clear_pointer(&old, drop_project);
    return is_loaded && document_recall(document, error);
}
