#include "cli/progress.h"

#include "base/text.h"
#include "plugin/listeners.h"
#include "report/diff.h"
#include "report/summary.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_WIDTH 20
#define REDRAW_SECONDS 0.1
/* In a pipe the first line comes after this long, and each later one after as long again as the
 * run has taken, up to the second figure. */
#define FIRST_LINE_SECONDS 10
#define LAST_LINE_SECONDS 300
/* Before this, too little is known for an estimate. */
#define ESTIMATE_SECONDS 2
#define ESTIMATE_MUTANTS 10

static void erase(Progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}

static char *describe(const Progress *progress, double now)
{
    guint done = progress->tally.total;
    double elapsed = now - progress->planned;
    g_autofree char *counts =
        done && !progress->only_counts ? tally_describe(&progress->tally) : g_strdup("");
    g_autofree char *left = done >= ESTIMATE_MUTANTS && elapsed >= ESTIMATE_SECONDS
                                ? text_duration(elapsed / done * (progress->total - done))
                                : NULL;
    return g_strdup_printf("%u/%u%s%s%s%s%s", done, progress->total, left ? ", about " : "",
                           left ? left : "", left ? " left" : "", *counts ? ": " : "", counts);
}

static void draw(Progress *progress, double now)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *text =
        progress->total ? describe(progress, now) : text_duration(now - progress->began);
    for (guint i = 0; progress->total && i < BAR_WIDTH; i++)
        g_string_append_c(
            line,
            (guint64)i * progress->total < (guint64)progress->tally.total * BAR_WIDTH ? '#' : '.');
    g_string_append_printf(line, progress->total ? " %s" : "Trying the project as it is: %s", text);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line->str);
    progress->is_drawn = true;
}

static void refresh(Progress *progress)
{
    double now = seconds_now();
    double pause =
        CLAMP(progress->shown - progress->planned, FIRST_LINE_SECONDS, LAST_LINE_SECONDS);
    if (now - progress->shown < (progress->is_terminal ? REDRAW_SECONDS : pause))
        return;
    progress->shown = now;
    if (progress->is_terminal) {
        draw(progress, now);
    } else if (progress->total) {
        g_autofree char *text = describe(progress, now);
        fprintf(stderr, "Tested %s\n", text);
    }
}

static void print_json(const Event *event)
{
    g_autoptr(json_t) message = event_to_json(event);
    if (message && event->mutant) {
        g_autofree char *diff = diff_text(event->mutant, DIFF_FULL);
        json_object_set_new(message, "diff", json_string(diff));
    }
    g_autofree char *line = json_dumps(message, JSON_COMPACT);
    if (line)
        fprintf(stderr, "%s\n", line);
}

static void on_event(const Event *event, void *data)
{
    Progress *progress = data;
    if (progress->is_json) {
        print_json(event);
        return;
    }
    switch (event->kind) {
    case EVENT_NOTE:
    case EVENT_WARNING:
        erase(progress);
        output_print(&progress->out, COLOR_YELLOW, "%s",
                     event->kind == EVENT_WARNING ? "Warning: " : "");
        output_print(&progress->out, COLOR_NONE, "%s\n", event->text);
        progress->has_spoken = true;
        break;
    case EVENT_PLAN:
        progress->total = event->total;
        progress->tally = (Tally){0};
        progress->planned = progress->shown = seconds_now();
        break;
    case EVENT_VERDICT:
    case EVENT_REVOKED:
        tally_follow(&progress->tally, event);
        break;
    case EVENT_TICK:
        refresh(progress);
        break;
    case EVENT_DONE:
        erase(progress);
        break;
    }
}

void progress_init(Progress *progress, Events *events)
{
    *progress = (Progress){
        .out = {stderr, FORMAT_TERSE, output_wants_color(stderr)},
        .is_terminal = isatty(STDERR_FILENO) && !same(g_getenv("TERM"), "dumb"),
        .began = seconds_now(),
    };
    *events = (Events){.handle = on_event, .data = progress};
    g_mutex_init(&events->lock);
}

void progress_end(Progress *progress)
{
    erase(progress);
    if (progress->has_spoken)
        fputc('\n', stderr);
    progress->has_spoken = false;
}
