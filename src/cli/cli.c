#include "cli/cli.h"

#include "base/text.h"
#include "config/entries.h"
#include "llm/provider.h"

#include <unistd.h>

#define SETTING_FLAG "--config."

typedef struct {
    char *format, *config_file;
    gboolean help, events;
    GStrv settings[OPTION_COUNT]; /* each time that its flag was given */
    gboolean switches[OPTION_COUNT];
} Flags;

static void flags_clear(Flags *flags)
{
    g_free(flags->format);
    g_free(flags->config_file);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        g_strfreev(flags->settings[id]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

void invocation_clear(Invocation *invocation)
{
    g_strfreev(invocation->words);
    g_strfreev(invocation->arguments);
    g_free(invocation->folder);
    g_free(invocation->config_file);
    g_clear_pointer(&invocation->config, config_free);
    json_decref(invocation->overrides);
}

static const char *placeholder_for(const Option *option)
{
    const char *by_option[OPTION_COUNT] = {
        [OPTION_SINCE] = "REF",         [OPTION_SHARD] = "K/N",
        [OPTION_BASELINE] = "MANIFEST", [OPTION_REPORTS] = "KIND",
        [OPTION_FAIL_UNDER] = "SCORE",  [OPTION_RUNNER] = "NAME",
        [OPTION_LLM_PROVIDER] = "NAME", [OPTION_LLM_MODEL] = "NAME"};
    const char *by_type[TYPE_SECTIONS + 1] = {
        [TYPE_INTEGER] = "N", [TYPE_LIST] = "A,B", [TYPE_TIME] = "TIME", [TYPE_TEXT] = "CMD"};
    return by_option[option - options] ? by_option[option - options] : by_type[option->type];
}

/* G_OPTION_ARG_FILENAME is the one type of text that GLib does not convert by the locale. */
static GOptionEntry entry_for(const Option *option, Flags *flags)
{
    bool is_switch = option->type == TYPE_FLAG;
    return (GOptionEntry){.long_name = option->flag,
                          .arg = is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                          .arg_data = is_switch ? (void *)&flags->switches[option - options]
                                                : (void *)&flags->settings[option - options],
                          .description = option->flag_help ? option->flag_help : option->help,
                          .arg_description = placeholder_for(option)};
}

static GArray *all_entries(Flags *flags, const GOptionEntry *own)
{
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; own && own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        GOptionEntry entry = entry_for(option, flags);
        if (option->flag)
            g_array_append_val(entries, entry);
    }
    const GOptionEntry common[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &flags->config_file,
         "Read this file, and not " CONFIG_NAME ". --config.KEY=VALUE sets any one key", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags->format,
         "terse (the default), verbose, markdown or json", "FORMAT"},
        {"events", 0, 0, G_OPTION_ARG_NONE, &flags->events,
         "Show progress as lines of JSON, for programs", NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &flags->help, "Show this help", NULL},
    };
    return g_array_append_vals(entries, common, G_N_ELEMENTS(common));
}

static void add_override(Invocation *invocation, const char *key, const char *text,
                         const char *origin)
{
    const char *texts[] = {key, text, origin, NULL};
    FOR_EACH_STRING (each, texts)
        invocation->has_bad_text |= !g_utf8_validate(each, -1, NULL);
    if (!invocation->has_bad_text)
        entries_add(invocation->overrides, key, json_string(text), origin);
}

/* The words that are left for GLib to parse. */
static GStrv take_setting_flags(Invocation *invocation)
{
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    g_strv_builder_add(rest, invocation->command->name);
    for (char **word = invocation->words; *word; word++) {
        if (!g_str_has_prefix(*word, SETTING_FLAG)) {
            g_strv_builder_add(rest, *word);
            continue;
        }
        g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
        const char *value = parts[1] ? parts[1] : word[1] ? *++word : "";
        g_autofree char *key = g_strdup(parts[0] + strlen(SETTING_FLAG));
        /* Flags are often written with dashes. Names that the user has made up stay as they are. */
        if (!strstr(key, "env.") && !g_str_has_prefix(key, "suite."))
            g_strdelimit(key, "-", '_');
        add_override(invocation, key, value, parts[0]);
    }
    return g_strv_builder_end(rest);
}

/* GLib leaves in the words that it does not know. */
static bool take_arguments(Invocation *invocation, char **words, const GArray *entries,
                           GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *entry = (GOptionEntry *)entries->data; entry->long_name; entry++)
        g_ptr_array_add(known, g_strconcat("--", entry->long_name, NULL));
    g_ptr_array_add(known, NULL);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool may_be_flag = true;
    FOR_EACH_STRING (word, words) {
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        if (may_be_flag && same(word, "--"))
            may_be_flag = false;
        else if (may_be_flag && word[0] == '-')
            return text_choose("flag", name, (const char *const *)known->pdata, error) >= 0;
        else
            g_strv_builder_add(arguments, word);
    }
    invocation->arguments = g_strv_builder_end(arguments);
    return true;
}

static bool parse_flags(Invocation *invocation, Flags *flags, const GOptionEntry *own,
                        GError **error)
{
    const Command *command = invocation->command;
    g_autoptr(GArray) entries = all_entries(flags, own);
    if (invocation->listed_flags) {
        g_array_append_vals(invocation->listed_flags, entries->data, entries->len);
        return false;
    }
    g_autofree char *program = g_strconcat("sabot ", command->name, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_set_prgname(program);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, (GOptionEntry *)entries->data, NULL);
    g_auto(GStrv) words = take_setting_flags(invocation);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return fail(error, FAULT_USAGE, "%s", cause->message);
    invocation->was_help = flags->help;
    g_autofree char *help = flags->help ? g_option_context_get_help(context, TRUE, NULL) : NULL;
    if (help)
        fputs(help, stdout);
    return !help && take_arguments(invocation, words + 1, entries, error);
}

static bool override(const Invocation *invocation, Config *config, GError **error)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (invocation->overrides, i, entry) {
        const char *key = json_text_at(entry, "key");
        const char *origin = json_text_at(entry, "origin");
        bool is_read =
            g_str_has_prefix(origin, SETTING_FLAG) && dialect_has_key(config->dialect, key);
        if (!is_read && !config_set_text(config, key, json_text_at(entry, "value"), origin, error))
            return false;
    }
    provider_hide_key(config);
    return true;
}

bool invocation_override(Invocation *invocation, GError **error)
{
    return override(invocation, invocation->config, error);
}

static Config *load(const Invocation *invocation, GError **error)
{
    g_autoptr(Config) config = config_load(invocation->config_file, invocation->overrides, error);
    return config && override(invocation, config, error) ? g_steal_pointer(&config) : NULL;
}

static Config *load_anew(void *invocation, GError **error)
{
    return load(invocation, error);
}

Settings invocation_settings(Invocation *invocation)
{
    return (Settings){load_anew, invocation};
}

/* A list's flag may be repeated. Of any other, the last counts. */
static char *flag_text(const Flags *flags, OptionId id)
{
    GStrv texts = flags->settings[id];
    if (flags->switches[id])
        return g_strdup(same(options[id].default_value, "true") ? "false" : "true");
    if (!texts)
        return NULL;
    return options[id].type == TYPE_LIST ? g_strjoinv(",", texts)
                                         : g_strdup(texts[g_strv_length(texts) - 1]);
}

bool invocation_parse(Invocation *invocation, const GOptionEntry *own, GError **error)
{
    g_auto(Flags) flags = {0};
    invocation->overrides = json_array();
    if (!parse_flags(invocation, &flags, own, error))
        return false;
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        g_autofree char *origin = g_strconcat("--", options[id].flag, NULL);
        g_autofree char *text = flag_text(&flags, id);
        if (text)
            add_override(invocation, options[id].key, text, origin);
    }
    if (invocation->has_bad_text)
        return fail(error, FAULT_USAGE, "a flag is not UTF-8 text");
    int format =
        flags.format ? text_choose("format", flags.format, format_names, error) : FORMAT_TERSE;
    if (format < 0)
        return false;
    invocation->out =
        (Output){stdout, format, format < FORMAT_MARKDOWN && output_wants_color(stdout)};
    invocation->progress.is_json = flags.events;
    invocation->config_file = flags.config_file && invocation->folder
                                  ? g_canonicalize_filename(flags.config_file, NULL)
                                  : g_strdup(flags.config_file);
    if (invocation->folder && chdir(invocation->folder) != 0)
        return fail(error, FAULT_USAGE, "there is no folder '%s'", invocation->folder);
    invocation->config = load(invocation, error);
    return invocation->config != NULL;
}

bool invocation_expect(const Invocation *invocation, guint least, guint most, GError **error)
{
    guint count = g_strv_length(invocation->arguments);
    return (count >= least && count <= most) ||
           fail(error, FAULT_USAGE, "usage: sabot %s %s", invocation->command->name,
                invocation->command->arguments);
}
