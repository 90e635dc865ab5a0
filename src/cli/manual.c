/* The man page and the shells' completions, from the tables of commands and options. */
#include "base/text.h"
#include "cli/cli.h"

/* Of GOptionEntry: its own first, then those that all commands take. */
static GArray *flags_of(const Command *command)
{
    Invocation invocation = {.command = command,
                             .listed_flags = g_array_new(TRUE, TRUE, sizeof(GOptionEntry))};
    command->run(&invocation, NULL);
    invocation_clear(&invocation);
    return invocation.listed_flags;
}

/* The words that may follow a flag, with spaces between; NULL if it takes a file or any text. */
static const char *choices_of(const GOptionEntry *flag)
{
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        if (same(option->flag, flag->long_name))
            return option->choices;
    }
    return same(flag->long_name, "format") ? "terse verbose markdown json" : NULL;
}

/* The lower-case words that begin each alternative of "config | files [LANG]", with spaces between.
 */
static char *topics_of(const Command *command)
{
    g_auto(GStrv) alternatives = g_strsplit(command->arguments, "|", -1);
    GString *topics = g_string_new(NULL);
    FOR_EACH_STRING (alternative, alternatives) {
        const char *word = alternative + strspn(alternative, " ");
        int length = (int)strspn(word, "abcdefghijklmnopqrstuvwxyz-");
        if (length)
            g_string_append_printf(topics, "%s%.*s", topics->len ? " " : "", length, word);
    }
    return g_string_free(topics, FALSE);
}

static void print_roff(const char *before, const char *text)
{
    fputs(before, stdout);
    for (const char *at = text; *at; at++)
        printf(*at == '\\' ? "\\e" : *at == '-' ? "\\-" : *at == '"' ? "\\(dq" : "%c", *at);
    putchar('\n');
}

static void print_roff_flags(const GOptionEntry *first, guint count)
{
    for (const GOptionEntry *flag = first; flag < first + count; flag++) {
        g_autofree char *usage = g_strjoin(" ", flag->long_name, flag->arg_description, NULL);
        print_roff(".TP\n.B \\-\\-", usage);
        print_roff("\\&", flag->description);
    }
}

static void print_man_page(void)
{
    g_autoptr(GArray) common = flags_of(&run_command);
    puts(
        ".TH SABOT 1 \"\" \"sabot " SABOT_VERSION
        "\"\n.SH NAME\nsabot \\- plant small bugs in a program, and show those that its tests do not notice\n"
        ".SH SYNOPSIS\n.B sabot\n.I COMMAND\n.RI [ FLAG ...]\n.SH COMMANDS");
    for (const Command *const *each = commands; *each; each++) {
        g_autoptr(GArray) flags = flags_of(*each);
        g_autofree char *usage = g_strjoin(" ", (*each)->name, (*each)->arguments, NULL);
        print_roff(".TP\n.B sabot ", usage);
        print_roff("\\&", (*each)->summary);
        puts(".RS");
        print_roff_flags((GOptionEntry *)flags->data, flags->len - common->len);
        puts(".RE");
    }
    puts(".SH FLAGS");
    print_roff_flags((GOptionEntry *)common->data, common->len);
    puts(".SH SETTINGS\nThe keys of\n.IR " CONFIG_NAME " ,\nwith their defaults.");
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        g_autofree char *line = g_strjoin(" = ", option->key, option->default_value, NULL);
        print_roff(".TP\n.B ", line);
        print_roff("\\&", option->help);
    }
    puts(
        ".SH EXIT STATUS\n0 done; 1 a gate failed; 2 bad usage or configuration; 3 the unmutated project does not\nbuild or pass; 4 sabot could not finish; 130 interrupted.");
}

static void print_bash(void)
{
    g_autoptr(GArray) common = flags_of(&run_command);
    puts(
        "_sabot() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n    case $COMP_CWORD:${COMP_WORDS[COMP_CWORD - 1]}:${COMP_WORDS[1]}:$word in");
    fputs("    1:*) words='", stdout);
    for (const Command *const *each = commands; *each; each++)
        printf(" %s", (*each)->name);
    puts("' ;;");
    for (const GOptionEntry *flag = (GOptionEntry *)common->data; flag->long_name; flag++) {
        if (choices_of(flag))
            printf("    *:--%s:*) words='%s' ;;\n", flag->long_name, choices_of(flag));
    }
    for (const Command *const *each = commands; *each; each++) {
        g_autoptr(GArray) flags = flags_of(*each);
        g_autofree char *topics = topics_of(*each);
        printf("    *:%s:-*) words='", (*each)->name);
        for (const GOptionEntry *flag = (GOptionEntry *)flags->data; flag->long_name; flag++)
            printf(" --%s", flag->long_name);
        printf("' ;;\n    2:%s:*) words='%s' ;;\n", (*each)->name, topics);
    }
    puts(
        "    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\ncomplete -o default -F _sabot sabot");
}

static void print_zsh_flag(const GOptionEntry *flag)
{
    g_autofree char *help = g_strdelimit(g_strdup(flag->description), "[]", ' ');
    g_autofree char *choices = g_strconcat("(", choices_of(flag), ")", NULL);
    g_autofree char *word = flag->arg_description
                                ? g_strdup_printf("*--%s=[%s]:value:%s", flag->long_name, help,
                                                  choices_of(flag) ? choices : "_files")
                                : g_strdup_printf("--%s[%s]", flag->long_name, help);
    g_autofree char *quoted = g_shell_quote(word);
    printf(" \\\n        %s", quoted);
}

static void print_zsh(void)
{
    puts("#compdef sabot\nlocal -a listed=(");
    for (const Command *const *each = commands; *each; each++) {
        g_autofree char *line = g_strjoin(":", (*each)->name, (*each)->summary, NULL);
        g_autofree char *quoted = g_shell_quote(line);
        printf("    %s\n", quoted);
    }
    puts(
        ")\nif ((CURRENT == 2)); then\n    _describe command listed\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const Command *const *each = commands; *each; each++) {
        g_autoptr(GArray) flags = flags_of(*each);
        g_autofree char *topics = topics_of(*each);
        printf("%s)\n    _arguments '*:file:_files'", (*each)->name);
        if (*topics)
            printf(" '1:topic:(%s)'", topics);
        for (const GOptionEntry *flag = (GOptionEntry *)flags->data; flag->long_name; flag++)
            print_zsh_flag(flag);
        puts(" ;;");
    }
    puts("esac");
}

static void print_fish(void)
{
    for (const Command *const *each = commands; *each; each++) {
        g_autoptr(GArray) flags = flags_of(*each);
        g_autofree char *topics = topics_of(*each);
        g_autofree char *summary = g_shell_quote((*each)->summary);
        g_autofree char *start =
            g_strdup_printf("complete -c sabot -n '__fish_seen_subcommand_from %s'", (*each)->name);
        printf("complete -c sabot -n __fish_use_subcommand -f -a %s -d %s\n", (*each)->name,
               summary);
        if (*topics)
            printf("%s -a '%s'\n", start, topics);
        for (const GOptionEntry *flag = (GOptionEntry *)flags->data; flag->long_name; flag++) {
            g_autofree char *help = g_shell_quote(flag->description);
            g_autofree char *choices = g_strconcat(" -x -a '", choices_of(flag), "'", NULL);
            printf("%s -l %s -d %s%s\n", start, flag->long_name, help,
                   choices_of(flag)        ? choices
                   : flag->arg_description ? " -r"
                                           : "");
        }
    }
}

static bool manual(Invocation *invocation, GError **error)
{
    void (*const printers[])(void) = {print_man_page, print_bash, print_zsh, print_fish};
    if (!invocation_parse(invocation, NULL, error) || !invocation_expect(invocation, 1, 1, error))
        return false;
    int chosen = text_choose("kind", invocation->arguments[0],
                             (const char *[]){"man", "bash", "zsh", "fish", NULL}, error);
    if (chosen >= 0)
        printers[chosen]();
    return chosen >= 0;
}

const Command manual_command = {"manual", "man | bash | zsh | fish",
                                "Print the man page, or a shell's completions", manual};
