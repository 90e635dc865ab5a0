#include "morph/printout.h"

#include "base/difference.h"
#include "base/files.h"
#include "base/text.h"

#define ERROR_LINE "(?i)^.*(error|^e: )"

static void printout_clear(gpointer data)
{
    Printout *printout = data;
    g_free(printout->command);
    g_free(printout->out);
    g_free(printout->err);
}

void printout_unref(Printout *printout)
{
    g_atomic_rc_box_release_full(printout, printout_clear);
}

static char *read_printed(const Workspace *workspace, const char *name)
{
    g_autofree char *text = workspace_read_scratch(workspace, name);
    return workspace_translate_back(workspace, text);
}

Printout *printout_take(Workspace *workspace, const char *command, const Source *source,
                        Usage limits, GError **error)
{
    g_autofree char *own = workspace_translate(workspace, command);
    g_autofree char *script = g_strconcat("exec 2>\"$SABOT_SCRATCH/errors\"; ", own, NULL);
    g_autofree char *path = path_join(workspace->root, source->path);
    g_auto(GStrv) env = g_environ_setenv(g_strdupv(workspace->env), FILE_VARIABLE, path, TRUE);
    g_auto(Meter) meter = meter_start(limits);
    g_autofree char *errors = path_join(workspace->scratch, "errors");
    int status;
    if (!file_write(errors, "", error) ||
        !workspace_run(workspace, (char *[]){"/bin/sh", "-c", script, NULL}, env, &meter, &status,
                       error))
        return NULL;
    Printout *printout = g_atomic_rc_box_new(Printout);
    *printout = (Printout){g_strdup(command),
                           read_printed(workspace, "output"),
                           read_printed(workspace, "errors"),
                           status,
                           meter.exceeded,
                           meter.used};
    return printout;
}

static GBytes *describe(const Printout *printout)
{
    GString *text = g_string_append(g_string_new(printout->out), printout->err);
    if (printout->exceeded)
        g_string_append_printf(text, "\nover the limit of %s\n", printout->exceeded);
    else
        g_string_append_printf(text, "\nexit status %d\n", printout->status);
    return g_string_free_to_bytes(text);
}

bool printouts_compare(const Printout *original, const Printout *other, char **difference,
                       GError **error)
{
    g_autoptr(GBytes) before = describe(original);
    g_autoptr(GBytes) after = describe(other);
    *difference = NULL;
    return g_bytes_equal(before, after) ||
           (*difference =
                difference_of(before, after, (const char *[]){"original", "variant"}, error));
}

char *printout_first_errors(const Printout *printout, guint lines)
{
    g_autofree char *all = g_strconcat(printout->out, printout->err, NULL);
    g_autoptr(GRegex) regex = g_regex_new(ERROR_LINE, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    /* Python says where before it says what. */
    if (!g_str_has_prefix(all, "  File ") && g_regex_match(regex, all, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return text_head(all + start, lines);
}
