#include "plugin/proposer.h"

#define PARTING_SECONDS 1

/* An operator's rule for mutants of one edit, and for those of several. */
typedef struct {
    Rule single, several;
} Offer;

struct Proposer {
    Program program;
    Events *events;
    GMutex lock;
    GPtrArray *offers;
    GStrv languages; /* empty for all */
};

static bool dismiss(Proposer *proposer, const char *trouble, const char *path)
{
    events_say(proposer->events, EVENT_WARNING, "the plugin %s %s%s%s. sabot goes on without it",
               proposer->program.name, trouble, path ? ", at " : "", path ? path : "");
    program_stop(&proposer->program, 0);
    return false;
}

static bool greet(Proposer *proposer)
{
    const char *trouble;
    g_autoptr(json_t) answer =
        program_ask(&proposer->program,
                    json_pack("{ss si}", "type", "hello", "protocol", PLUGIN_PROTOCOL), &trouble);
    if (!answer)
        return dismiss(proposer, trouble, NULL);
    if (json_integer_at(answer, "protocol") != PLUGIN_PROTOCOL)
        return dismiss(proposer, "does not speak protocol " G_STRINGIFY(PLUGIN_PROTOCOL), NULL);
    proposer->languages = json_to_strings(json_object_get(answer, "languages"));
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(answer, "operators"), i, item) {
        g_autoptr(GError) error = NULL;
        const Operator *op = operator_read(item, &error);
        g_autofree char *flaw =
            op ? NULL : g_strconcat("has a bad operator: ", error->message, NULL);
        if (!op)
            return dismiss(proposer, flaw, NULL);
        Offer offer = {{.op = op}, {.op = op, .together = TOGETHER_IN_FILE}};
        g_ptr_array_add(proposer->offers, g_memdup2(&offer, sizeof offer));
    }
    return true;
}

Proposer *proposer_start(const char *name, const char *command, const char *root, Events *events)
{
    Proposer *proposer = g_new0(Proposer, 1);
    proposer->events = events;
    proposer->offers = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&proposer->lock);
    g_autoptr(GError) error = NULL;
    if (program_start(&proposer->program, name, command, root, true, &error) && greet(proposer))
        return proposer;
    if (error)
        events_say(events, EVENT_WARNING, "the plugin %s: %s", name, error->message);
    proposer_free(proposer);
    return NULL;
}

void proposer_free(Proposer *proposer)
{
    program_stop(&proposer->program, PARTING_SECONDS);
    g_ptr_array_unref(proposer->offers);
    g_strfreev(proposer->languages);
    g_mutex_clear(&proposer->lock);
    g_free(proposer);
}

static const Offer *offer_named(const Proposer *proposer, const char *name)
{
    FOR_EACH (const Offer, offer, proposer->offers) {
        if (same(offer->single.op->name, name))
            return offer;
    }
    return NULL;
}

static bool is_offset(const Source *source, const json_t *value, gint64 least)
{
    gint64 offset = json_integer_value(value);
    return json_is_integer(value) && offset >= least && offset <= source->length &&
           (source->text[offset] & 0xc0) != 0x80;
}

/* What is wrong with a mutant, or NULL. */
static const char *flaw_of(const Proposer *proposer, const Source *source, const json_t *mutant)
{
    const json_t *edits = json_object_get(mutant, "edits");
    if (!offer_named(proposer, json_text_at(mutant, "operator")))
        return "names an operator that it has not declared";
    gint64 reached = 0;
    for (size_t i = 0; i < MAX(json_array_size(edits), 1); i++) {
        const json_t *edit = json_array_get(edits, i);
        if (!json_text_at(edit, "replacement") ||
            !is_offset(source, json_object_get(edit, "start"), reached) ||
            !is_offset(source, json_object_get(edit, "end"), json_integer_at(edit, "start")))
            return "gives edits that are not in order, at whole characters of the text";
        reached = json_integer_at(edit, "end");
    }
    return NULL;
}

static void add_proposals(const Proposer *proposer, const json_t *mutant, GArray *proposals)
{
    const Offer *offer = offer_named(proposer, json_text_at(mutant, "operator"));
    const json_t *edits = json_object_get(mutant, "edits");
    bool is_single = json_array_size(edits) == 1;
    guint first = proposals->len;
    size_t i;
    const json_t *edit;
    json_array_foreach (edits, i, edit) {
        Proposal proposal = {{json_integer_at(edit, "start"), json_integer_at(edit, "end")},
                             g_strdup(json_text_at(edit, "replacement")),
                             is_single ? NULL : g_strdup_printf("%u", first),
                             is_single ? &offer->single : &offer->several,
                             proposals->len};
        g_array_append_val(proposals, proposal);
    }
}

void proposer_ask(Proposer *proposer, const Source *source, GArray *proposals)
{
    HOLD(&proposer->lock);
    const char *language = source->language->name;
    if (!proposer->program.name ||
        (proposer->languages[0] &&
         !g_strv_contains((const char *const *)proposer->languages, language)))
        return;
    const char *trouble;
    g_autoptr(json_t) answer =
        program_ask(&proposer->program,
                    json_pack("{ss ss ss ss}", "type", "source", "path", source->path, "language",
                              language, "text", source->text),
                    &trouble);
    const json_t *mutants = json_object_get(answer, "mutants");
    if (answer)
        trouble = json_is_array(mutants) ? NULL : "answers without a list of \"mutants\"";
    for (size_t i = 0; !trouble && i < json_array_size(mutants); i++)
        trouble = flaw_of(proposer, source, json_array_get(mutants, i));
    if (trouble)
        dismiss(proposer, trouble, source->path);
    for (size_t i = 0; !trouble && i < json_array_size(mutants); i++)
        add_proposals(proposer, json_array_get(mutants, i), proposals);
}

void proposer_list_operators(const Proposer *proposer, GPtrArray *operators)
{
    FOR_EACH (const Offer, offer, proposer->offers)
        g_ptr_array_add(operators, (gpointer)offer->single.op);
}
