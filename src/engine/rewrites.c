#include "engine/rewrites.h"

#include "mutate/language.h"
#include "mutate/mutant.h"

GBytes *rewrite_harmlessly(const Source *source)
{
    const char *comment = source->language->comment;
    guint line = 1;
    /* The first lines may name the interpreter and the encoding. */
    while (line <= 2 && line < source->line_starts->len &&
           strchr("#\r\n", source->text[source_line_start(source, line)]) &&
           !json_object_get(source->language->data, "has_preprocessor"))
        line++;
    int at = (int)source_line_start(source, line);
    g_autoptr(GMatchInfo) preamble = NULL;
    if (!comment || (source->language->preamble &&
                     !(g_regex_match(source->language->preamble, source->text, 0, &preamble) &&
                       g_match_info_fetch_pos(preamble, 0, NULL, &at))))
        return g_bytes_ref(source->bytes);
    const char *end = json_text_at(source->language->data, "comment_end");
    g_autofree char *text = g_strconcat(comment, "sabot", end ? end : "", "  \n", NULL);
    g_autofree Mutant *edit = mutant_new(1);
    edit->edits[0] = (Edit){source, at, at, text};
    return mutant_apply(edit, source);
}

GBytes *rewrite_broken([[maybe_unused]] const Source *source)
{
    const char *text = ")( sabot checks that the tests load this file\n";
    return g_bytes_new_static(text, strlen(text));
}
