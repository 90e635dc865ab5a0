/* The workflow commands that make GitHub mark lines of a pull request. */
#include "report/reporter.h"

/* A step shows no more of one level. */
#define MOST_ANNOTATIONS 10

static void print_escaped(FILE *out, const char *text, const char *also)
{
    for (const char *at = text; *at; at++) {
        if (*at == '%' || g_ascii_iscntrl(*at) || strchr(also, *at))
            fprintf(out, "%%%02X", *at);
        else
            fputc(*at, out);
    }
}

static void print(const Review *review, FILE *out)
{
    for (guint i = 0; i < MIN(review->ranked->len, MOST_ANNOTATIONS); i++) {
        const Mutant *mutant = review->ranked->pdata[i];
        const Edit *edit = mutant->edits;
        Position start = source_position(edit->source, edit->start);
        Position end = source_position(edit->source, edit->end);
        g_autofree char *path = review_path(review, edit->source);
        g_autofree char *sentence = review_sentence(mutant);
        fputs("::warning file=", out);
        print_escaped(out, path, ":,");
        fprintf(out, ",line=%u,endLine=%u", start.line, end.line);
        if (start.line == end.line)
            fprintf(out, ",col=%u,endColumn=%u", start.column, end.column);
        fprintf(out, ",title=%s %.*s::", review_wording(mutant)->title, SHORT_ID_LENGTH,
                mutant->id);
        print_escaped(out, sentence, "");
        fputc('\n', out);
    }
}

const Reporter github_reporter = {"github", NULL, print};
