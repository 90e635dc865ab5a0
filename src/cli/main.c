#include "base/text.h"
#include "cli/cli.h"
#include "sandbox/process.h"

static void print_usage(FILE *file)
{
    fputs("sabot plants small bugs in a program, and shows those that its tests do not notice.\n\n"
          "Usage: sabot COMMAND [FLAG...]\n\n",
          file);
    for (size_t i = 0; commands[i]; i++)
        fprintf(file, "  %-12s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nBegin with `sabot run` in your project. `sabot COMMAND --help` lists the flags.\n",
          file);
}

static bool dispatch(char **words, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; commands[i]; i++)
        g_ptr_array_add(names, (gpointer)commands[i]->name);
    g_ptr_array_add(names, NULL);
    int chosen = text_choose("command", words[0], (const char *const *)names->pdata, error);
    if (chosen < 0)
        return false;
    Invocation invocation = {.command = commands[chosen], .words = g_strdupv(words + 1)};
    progress_init(&invocation.progress, &invocation.events);
    bool succeeded = invocation.command->run(&invocation, error) || invocation.was_help;
    progress_end(&invocation.progress);
    invocation_clear(&invocation);
    return succeeded && ((fflush(stdout) == 0 && !ferror(stdout)) ||
                         fail_errno(error, "cannot write the output"));
}

int main(int argc, char **argv)
{
    /* sabot waits for the end of these two, and they have nothing to flush. */
    if (same(argv[0], KEEPER_NAME))
        _Exit(keeper_main());
    if (same(argv[0], JANITOR_NAME))
        _Exit(janitor_main(argv[1]));
    if (argc < 2 || same(argv[1], "--help") || same(argv[1], "-h") || same(argv[1], "help")) {
        print_usage(argc < 2 ? stderr : stdout);
        return argc < 2 ? FAULT_USAGE : 0;
    }
    if (same(argv[1], "--version")) {
        puts("sabot " SABOT_VERSION);
        return 0;
    }
    g_log_writer_default_set_use_stderr(TRUE);
    g_autoptr(GError) error = NULL;
    bool has_succeeded = dispatch(argv + 1, &error);
    finish_idle_keepers();
    if (has_succeeded)
        return 0;
    fflush(stdout);
    Output log = {stderr, FORMAT_TERSE, output_wants_color(stderr)};
    output_print(&log, COLOR_RED, "sabot: ");
    output_print(&log, COLOR_NONE, "%s\n", error->message);
    return error->domain == SABOT_ERROR ? error->code : FAULT_INTERNAL;
}
