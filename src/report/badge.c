#include "report/badge.h"

#include "base/base.h"

#define GOOD_PERCENT 80
#define FAIR_PERCENT 60

void badge_print(FILE *out, const void *score)
{
    gint64 detected = json_integer_at(score, "detected");
    gint64 scored = detected + json_integer_at(score, "undetected");
    int percent = scored ? (int)(100 * detected / scored) : 0;
    g_autofree char *text = scored ? g_strdup_printf("%d%%", percent) : g_strdup("none");
    const char *color = !scored                   ? "#5d6573"
                        : percent >= GOOD_PERCENT ? "#187a48"
                        : percent >= FAIR_PERCENT ? "#9a5b00"
                                                  : "#c4262e";
    fprintf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"142\" height=\"20\" role=\"img\">"
        "<title>mutation score: %s</title><rect width=\"142\" height=\"20\" rx=\"3\" fill=\"%s\"/>"
        "<path d=\"M3 0h95v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3\" fill=\"#444\"/>"
        "<g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\" text-anchor=\"middle\">"
        "<text x=\"49\" y=\"14\">mutation score</text><text x=\"120\" y=\"14\">%s</text></g></svg>\n",
        text, color, text);
}
