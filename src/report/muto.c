/* Muto's XML: a result for each mutant that was tested, with the tests that failed. */
#include "base/text.h"
#include "report/reporter.h"

/* XML has no way at all to hold most control characters, or U+FFFE and U+FFFF. */
static char *escape(const char *text, gssize length)
{
    g_autofree char *printable = text_printable(text, length);
    g_autoptr(GString) plain = g_string_new(printable);
    g_string_replace(plain, "\xef\xbf\xbe", "\xef\xbf\xbd", 0);
    g_string_replace(plain, "\xef\xbf\xbf", "\xef\xbf\xbd", 0);
    return g_markup_escape_text(plain->str, -1);
}

static void print_failure(FILE *out, const char *name)
{
    const char *colons = g_strrstr(name, "::");
    const char *arrow = strstr(name, " > ");
    const char *end = arrow ? arrow : colons ? colons : name;
    g_autofree char *suite = escape(name, end - name);
    g_autofree char *test = escape(end + (arrow ? strlen(" > ") : colons ? strlen("::") : 0), -1);
    fprintf(out,
            "    <results name=\"%s\" tests=\"1\" failures=\"1\" errors=\"0\">"
            "<testcase classname=\"%s\" name=\"%s\"><failure/></testcase></results>\n",
            suite, suite, test);
}

static void print_result(FILE *out, const Mutant *mutant)
{
    const Edit *edit = mutant->edits;
    g_autoptr(GPtrArray) killers = mutant_killers(mutant);
    g_autofree char *file = escape(edit->source->path, -1);
    g_autofree char *text = escape(edit->source->text + edit->start, edit->end - edit->start);
    g_autofree char *rule = escape(mutant->op->name, -1);
    fputs("  <resultList>\n", out);
    FOR_EACH (const char, name, killers)
        print_failure(out, name);
    fprintf(
        out,
        "    <exitCode>%d</exitCode>\n"
        "    <location file=\"%s\" start=\"%u\" end=\"%u\"><matchedText>%s</matchedText><rule>%s</rule></location>\n  </resultList>\n",
        status_is_detected(mutant->verdict.status), file,
        source_utf16_offset(edit->source, edit->start),
        source_utf16_offset(edit->source, edit->end), text, rule);
}

static void print(const Review *review, FILE *out)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutoResultsSet>\n", out);
    FOR_EACH (const Mutant, mutant, review->manifest->mutants) {
        if (status_is_detected(mutant->verdict.status) ||
            status_is_undetected(mutant->verdict.status))
            print_result(out, mutant);
    }
    fputs("</mutoResultsSet>\n", out);
}

const Reporter muto_reporter = {"muto-xml", "muto_total.xml", print};
