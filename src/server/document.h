/* A file that is open in an editor: the mutants of its saved text, and where they are by now. */
#pragma once

#include "engine/project.h"

typedef struct {
    Mutant *mutant;
    Span home;      /* in the saved text: its function, or else its lines */
    gint64 shift;   /* how far that has moved */
    bool is_edited; /* that has changed, so the verdict says nothing */
} Site;

typedef struct {
    char *uri, *path;
    Source *draft;    /* the editor's text; NULL if that cannot be a source */
    Project *project; /* of this one file; NULL until it is loaded */
    GPtrArray *sites; /* by their homes */
    GHashTable *by_id;
    bool has_news; /* for the editor */
} Document;

/* NULL unless the URI is that of a file. */
Document *document_new(const char *uri);
void document_free(Document *document);

/* Reads the saved file, with its last verdicts, and takes `config`. A verdict that the document
 * had stays while its function is the same. */
bool document_load(Document *document, Config *config, Events *events, GError **error);

/* Takes the verdicts that any run has saved for this text. */
bool document_recall(Document *document, GError **error);

void document_edit(Document *document, const char *text);

/* Takes the verdict if the mutant, which may be any run's, is one of the saved text. */
void document_note(Document *document, const Mutant *mutant, Verdict verdict);

/* NULL if it has no mutants. */
const Source *document_saved(const Document *document);

/* Where a span of the site's home is in the draft. */
Span site_span(const Site *site, guint start, guint end);

static inline bool site_is_undetected(const Site *site)
{
    return !site->is_edited && status_is_undetected(site->mutant->verdict.status);
}

static inline bool sites_share_home(const Site *a, const Site *b)
{
    return a->home.start == b->home.start && a->home.end == b->home.end;
}
