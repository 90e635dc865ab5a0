/* A host is a piece of code that can stand beside a mutated copy of itself, behind a switch. */
#pragma once

#include "mutate/language.h"
#include "mutate/mutant.h"

/* A language's `switches`, ready for use. */
typedef struct Forms Forms;

/* NULL if the language has none. */
Forms *forms_new(const Language *language);
void forms_free(Forms *forms);

/* Whether the original beside the edit would lend it a type, which the plain edit may lack. */
bool forms_lend_type(const Forms *forms, const Edit *edit);

typedef struct {
    Span span;
    const json_t *form; /* an entry of `forms`, or the table `loop` */
    bool is_loop, begins_statement;
    guint rank; /* of two with one span, the lower is the outer */
    Span type;  /* what its form's query has captured as that */
    Span unit;  /* the outermost statement around it, which is mostly a function */
} Host;

/* All that could be a host in one file. */
typedef struct Hosts Hosts;

Hosts *hosts_find(const Forms *forms, const Source *source);
void hosts_free(Hosts *hosts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hosts, hosts_free)

/* Appends the Host of each loop's body. */
void hosts_list_loops(const Hosts *hosts, GArray *loops);

/* Sets `host` to the smallest in which the edit means what it means in the file; to the largest if
 * `is_wide`. It also holds all of `least`. Returns its text with the edit, on one line; or NULL if
 * there is no such host. */
char *hosts_place(const Hosts *hosts, const Edit *edit, Span least, bool is_wide, Host *host);

/* See Host. Empty outside all statements. */
Span hosts_unit_around(const Hosts *hosts, const Edit *edit);
