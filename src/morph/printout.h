/* One run of a command in a workspace, with all that it printed. */
#pragma once

#include "sandbox/workspace.h"

/* Names the variant's file to a command. */
#define FILE_VARIABLE "SABOT_FILE"

/* Counted by g_atomic_rc_box_acquire(). Its texts speak of the project in place of the workspace.
 */
typedef struct {
    char *command, *out, *err;
    int status;
    const char *exceeded; /* the limit that ended it, or NULL */
    Usage used;
} Printout;

/* NULL only where the run cannot go on. */
Printout *printout_take(Workspace *workspace, const char *command, const Source *source,
                        Usage limits, GError **error);
void printout_unref(Printout *printout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printout, printout_unref)

static inline bool printout_succeeded(const Printout *printout)
{
    return printout->status == 0 && !printout->exceeded;
}

/* Sets `difference` to a new unified diff, or to NULL if they printed and returned the same. */
bool printouts_compare(const Printout *original, const Printout *other, char **difference,
                       GError **error);

/* So many lines from the first that speaks of an error, as a new string. */
char *printout_first_errors(const Printout *printout, guint lines);
