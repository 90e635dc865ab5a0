/* What a workspace's last command has printed. */
#include "sandbox/workspace.h"

#include "base/files.h"
#include "base/text.h"

#include <unistd.h>

#define OUTPUT_KEPT 8000
#define REFUSAL "(?m)^.*(?:permission denied|EACCES|readonly database|unable to open database).*"
#define REFUSAL_WIDTH 300
#define COLOR_CODE "\\e\\[[0-9;]*[mK]"

char *workspace_output(const Workspace *workspace)
{
    return workspace_read_scratch(workspace, "output");
}

char *workspace_read_scratch(const Workspace *workspace, const char *name)
{
    g_autofree char *path = path_join(workspace->scratch, name);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_file_get_contents(path, &bytes, &length, NULL);
    return g_utf8_make_valid(bytes ? bytes : "", (gssize)length);
}

char *workspace_last_output(const Workspace *workspace)
{
    char buffer[OUTPUT_KEPT];
    off_t start = MAX(lseek(workspace->output, 0, SEEK_END) - OUTPUT_KEPT, 0);
    ssize_t length = pread(workspace->output, buffer, sizeof buffer, start);
    g_autofree char *valid = g_utf8_make_valid(buffer, MAX(length, 0));
    g_autofree char *plain = text_replace(COLOR_CODE, valid, "");
    g_autofree char *text = text_printable(plain, -1);
    const char *first_whole_line = start > 0 && strchr(text, '\n') ? strchr(text, '\n') + 1 : text;
    return g_strchomp(workspace_translate_back(workspace, first_whole_line));
}

/* "" unless the output tells of a write that containment may have refused. */
static char *explain_refusal(const Workspace *workspace)
{
    if (!workspace->is_contained)
        return g_strdup("");
    g_autofree char *output = workspace_output(workspace);
    g_autoptr(GRegex) refusal = g_regex_new(REFUSAL, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(refusal, output, 0, &match))
        return g_strdup("");
    g_autofree char *line = g_match_info_fetch(match, 0);
    g_autofree char *shown = text_one_line(line, -1, REFUSAL_WIDTH);
    return g_strdup_printf(
        "\n\nThe cause may be sabot, which lets commands write only inside their copy of the "
        "project:\n  %s\nIf they need another path, see that it exists, and add it to `writable` "
        "in " CONFIG_NAME,
        shown);
}

bool workspace_fail(const Workspace *workspace, const char *headline, GError **error)
{
    g_autofree char *output = workspace_last_output(workspace);
    g_autofree char *explanation = explain_refusal(workspace);
    return fail(error, FAULT_BASELINE, "%s%s%s%s", headline, *output ? "\n\n" : "", output,
                explanation);
}
