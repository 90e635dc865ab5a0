#include "config/node.h"

#include "base/files.h"
#include "base/text.h"
#include "config/packages.h"

#define DEEPEST_SCRIPT 8

#define WORD "(?:[^\\s'\"]|'[^']*'|\"[^\"]*\")+"
#define PLAIN_STEP "(?:[^'\"$`|&;<>()\\n]++|'[^']*+'|\"[^\"$`]*+\")++"
#define ASSIGNMENTS "\\A(?:(?:cross-env|env) +)?(?<own>(?:\\w+=" WORD " +)*)"
#define LAUNCHER "\\A(?:npx(?: +-[\\w-]+)*|(?:npm|pnpm|yarn) +exec(?: +--)?) +"
#define COVERAGE_TOOL                                                                              \
    "\\A(?:nyc|c8)\\b.*? (?=(?:_?mocha|vitest|jest|node|npm|pnpm|yarn)\\b(?![-.,]))"
#define COVERAGE_REPORT "\\A(?:(?:nyc|c8) +(?:report|check-coverage)|codecov|coveralls)\\b"
/* Linters, and what only prints. */
#define BYSTANDER                                                                                  \
    "\\A(?:eslint|prettier|(?:semi|ts-|neo)?standard|xo|biome|oxlint|oxfmt|tslint|jshint|dprint|"  \
    "stylelint|markdownlint[\\w-]*|knip|publint|attw|cspell|size-limit|tsd|tstyche|echo|date)(?: |\\z)"
#define LINT_SCRIPT "(?:\\A|[:_-])(?:(?:es)?lint|format|fmt|prettier|style)(?:\\z|[:_-])"
#define SCRIPT_CALL                                                                                \
    "\\A(?<tool>npm|pnpm|yarn|lerna)(?<before>(?: +(?:-[\\w-]+|workspaces|foreach))*)"             \
    "(?: +run(?:-script)?)?(?<between>(?: +-[\\w-]+)*) +(?<name>\\w[\\w:.-]*)(?<rest>(?: .*)?)\\z"
#define EVERY_PACKAGE " (?:-r|--recursive|-ws|--workspaces|workspaces)(?: |\\z)"
#define SCRIPT_LIST "\\A(?:run-[sp]|npm-run-all)(?<names>(?: +[\\w:*\"'-]+)+)\\z"
#define FRAMEWORK                                                                                  \
    "\\A(?:node(?<options>(?: +--\\S+)*) +)?(?:\\S*/)?_?(?<name>vitest|jest|mocha)(?:\\.m?js)?"    \
    "(?<arguments>(?: .*)?)\\z"
#define NODE_TEST "\\A(?:node|tsx)(?<arguments>(?: .*)? --test(?: .*)?)\\z"
#define TYPE_CHECK                                                                                 \
    "\\Atsc(?: +(?:(?:-p|--project) +(?<project>\\S+)|--(?!build)\\S+|true|false))*\\z"
/* In a tsconfig.json, and not in its comments. */
#define SETTING(name) "(?m)^(?:[^/\\n]|/(?![/*]))*\"" name "\"\\s*:\\s*"
#define BASES "\"[^\"]*\"|\\[[^]]*]"
/* These watch, measure coverage, or rewrite snapshots. */
#define UNWANTED_OPTION                                                                            \
    " (?:--(?:coverage|collectCoverage|watch|update|test-coverage|test-update|"                    \
    "experimental-test-coverage)[\\w.-]*(?:=" WORD                                                 \
    "| (?:true|false)\\b)?|-u(?! +(?:[bt]dd|qunit|exports))|--run)(?= |\\z)"

typedef struct {
    const char *folder;
    const char *variables;
    bool is_lint; /* within a script with a linter's name */
    guint depth;
} Scope;

static void step_free(gpointer data)
{
    Step *step = data;
    g_free(step->folder);
    g_free(step->variables);
    g_free(step->command);
    g_free(step->node_options);
    g_free(step->arguments);
    g_free(step);
}

/* NULL if the pattern does not match. The text must outlive the result. */
static GMatchInfo *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_steal_pointer(&match) : NULL;
}

static char *part(const GMatchInfo *match, const char *name)
{
    char *text = g_match_info_fetch_named(match, name);
    return text ? text : g_strdup("");
}

static char *without(const char *pattern, const char *text)
{
    return text_replace(pattern, text, "");
}

static Step *add_step(GPtrArray *steps, Scope scope, StepKind kind, const char *command)
{
    Step *step = g_new(Step, 1);
    *step = (Step){kind, g_strdup(scope.folder), g_strdup(scope.variables),
                   .command = g_strdup(command)};
    g_ptr_array_add(steps, step);
    return step;
}

static bool add_framework(GPtrArray *steps, Scope scope, const char *command)
{
    g_autoptr(GMatchInfo) named = find(FRAMEWORK, command);
    g_autoptr(GMatchInfo) built_in = named ? NULL : find(NODE_TEST, command);
    if (!named && !built_in)
        return false;
    g_autofree char *name = named ? part(named, "name") : g_strdup("node");
    g_autofree char *given = part(named ? named : built_in, "arguments");
    g_autofree char *kept = without(UNWANTED_OPTION, given);
    g_autofree char *start = g_strndup(command, strlen(command) - strlen(given));
    const char *added = same(name, "vitest") ? " --run --coverage.enabled=false"
                        : same(name, "jest") ? " --ci --coverage=false --watchman=false"
                                             : "";
    g_autofree char *whole = g_strconcat(start, kept, added, NULL);
    Step *step = add_step(steps, scope, STEP_FRAMEWORK, whole);
    step->framework = g_intern_string(name);
    step->node_options = named ? part(named, "options") : g_strdup("");
    step->arguments =
        g_strconcat(g_str_has_prefix(command, "tsx") ? " --import tsx" : "", kept, added, NULL);
    return true;
}

/* What a tsconfig.json says of `noEmit`, or else the files that it extends; -1 if none does. */
static int emits_nothing(const char *path, guint depth)
{
    g_autofree char *text =
        depth < DEEPEST_SCRIPT ? file_read_text(path, path, MEBIBYTE, NULL) : NULL;
    g_autoptr(GMatchInfo) own = text ? find(SETTING("noEmit") "(?<value>true|false)", text) : NULL;
    g_autofree char *value = own ? part(own, "value") : NULL;
    if (value)
        return same(value, "true");
    g_autoptr(GMatchInfo) bases =
        text ? find(SETTING("extends") "(?<names>" BASES ")", text) : NULL;
    g_autofree char *names = bases ? part(bases, "names") : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) each = names ? find("\"(?<name>\\.[^\"]*?)(?:\\.json)?\"", names) : NULL;
    int said = -1;
    for (; each && g_match_info_matches(each); g_match_info_next(each, NULL)) {
        g_autofree char *name = part(each, "name");
        g_autofree char *base = g_strdup_printf("%s/%s.json", folder, name);
        int later = emits_nothing(base, depth + 1);
        said = later < 0 ? said : later;
    }
    return said;
}

static bool is_type_check(const char *folder, const char *command)
{
    g_autoptr(GMatchInfo) call = find(TYPE_CHECK, command);
    if (!call)
        return false;
    g_autofree char *named = part(call, "project");
    g_autofree char *path =
        path_join(folder, named, g_str_has_suffix(named, ".json") ? "" : "tsconfig.json");
    return strstr(command, "--noEmit") || emits_nothing(path, 0) > 0;
}

static bool add_chain(GPtrArray *steps, Scope scope, const char *chain);

/* With its `pre` and `post` scripts. A name may be a pattern. */
static bool add_script(GPtrArray *steps, Scope scope, const char *name, const char *arguments)
{
    g_autoptr(json_t) manifest = package_read(scope.folder);
    const char *prefixes[] = {"pre", "", "post", NULL};
    scope.is_lint |= text_matches(LINT_SCRIPT, name);
    FOR_EACH_STRING (prefix, prefixes) {
        g_autofree char *wanted = g_strconcat(prefix, name, NULL);
        const char *key;
        const json_t *script;
        json_object_foreach (json_object_get(manifest, "scripts"), key, script) {
            if (!g_pattern_match_simple(wanted, key) || !json_is_string(script))
                continue;
            Scope own = scope;
            own.is_lint |= text_matches(LINT_SCRIPT, key);
            g_autofree char *chain =
                g_strconcat(json_string_value(script), *prefix ? "" : arguments, NULL);
            if (!add_chain(steps, own, chain))
                return false;
        }
    }
    return true;
}

static bool add_call(GPtrArray *steps, Scope scope, const char *command, const GMatchInfo *call)
{
    g_autofree char *name = part(call, "name");
    g_autofree char *rest = part(call, "rest");
    const char *passed = strstr(rest, " -- ");
    bool is_npm = g_str_has_prefix(command, "npm");
    if (!text_matches(EVERY_PACKAGE, command) && !g_str_has_prefix(command, "lerna"))
        return add_script(steps, scope, name, passed ? passed + strlen(" --") : is_npm ? "" : rest);
    g_auto(GStrv) folders = package_members(scope.folder);
    FOR_EACH_STRING (folder, folders) {
        scope.folder = folder;
        if (!add_script(steps, scope, name, passed ? passed + strlen(" --") : ""))
            return false;
    }
    return true;
}

static bool add_list(GPtrArray *steps, Scope scope, const GMatchInfo *list)
{
    g_autofree char *text = part(list, "names");
    g_auto(GStrv) names = NULL;
    bool is_whole = g_shell_parse_argv(text, NULL, &names, NULL);
    FOR_EACH_STRING (name, names)
        is_whole = is_whole && (name[0] == '-' || add_script(steps, scope, name, ""));
    return is_whole;
}

static bool calls_script(Scope scope, const char *command, const GMatchInfo *call)
{
    g_autoptr(json_t) manifest = package_read(scope.folder);
    g_autofree char *name = part(call, "name");
    return text_matches(EVERY_PACKAGE, command) || g_str_has_prefix(command, "lerna") ||
           (json_object_get(json_object_get(manifest, "scripts"), name) &&
            !text_matches(" (?:-w|--workspace|--filter|-F|--prefix|-C)\\b", command));
}

static bool add_command(GPtrArray *steps, Scope scope, const char *text)
{
    g_autoptr(GMatchInfo) assignments = find(ASSIGNMENTS, text);
    g_autofree char *own = part(assignments, "own");
    g_autofree char *variables = g_strconcat(scope.variables, own, NULL);
    g_autofree char *bare = without(ASSIGNMENTS, text);
    g_autofree char *command = without(LAUNCHER "|" COVERAGE_TOOL, bare);
    scope.variables = variables;
    if (!same(command, text))
        return add_command(steps, scope, command);
    g_autoptr(GMatchInfo) call = find(SCRIPT_CALL, command);
    g_autoptr(GMatchInfo) list = find(SCRIPT_LIST, command);
    if (call && calls_script(scope, command, call))
        return add_call(steps, scope, command, call);
    if (list)
        return add_list(steps, scope, list);
    /* These two also run a package's program by its name. */
    g_autofree char *program =
        without("\\A(?:pnpm|yarn)(?: +run)? +(?=vitest|jest|mocha|tsc)", command);
    if (is_type_check(scope.folder, program))
        add_step(steps, scope, STEP_TYPE_CHECK, program);
    else if (!add_framework(steps, scope, program) && !scope.is_lint &&
             !text_matches(BYSTANDER "|" COVERAGE_REPORT, program))
        add_step(steps, scope, STEP_OTHER, program);
    return true;
}

static bool add_chain(GPtrArray *steps, Scope scope, const char *chain)
{
    if (++scope.depth > DEEPEST_SCRIPT)
        return false;
    if (!text_matches("\\A" PLAIN_STEP "(?:&&" PLAIN_STEP ")*\\z", chain) ||
        text_matches("(?:\\A|&& *)(?:cd|export) ", chain))
        return scope.is_lint;
    g_autoptr(GMatchInfo) each = find(PLAIN_STEP, chain);
    for (; g_match_info_matches(each); g_match_info_next(each, NULL)) {
        g_autofree char *command = g_match_info_fetch(each, 0);
        if (!add_command(steps, scope, g_strstrip(command)))
            return false;
    }
    return true;
}

GPtrArray *node_steps(const char *folder, const char *command)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(step_free);
    /* Under Plug'n'Play, nothing runs without Yarn. */
    if (!command || path_has(folder, ".pnp.cjs") ||
        !add_chain(steps, (Scope){folder, "", false, 0}, command))
        return NULL;
    FOR_EACH (const Step, step, steps) {
        if (step->kind == STEP_FRAMEWORK)
            return g_steal_pointer(&steps);
    }
    return NULL;
}

char *step_environment(const Step *step)
{
    g_autoptr(json_t) manifest = package_read(step->folder);
    GString *text = g_string_new("npm_lifecycle_event=test ");
    const char *keys[] = {"name", "version", NULL};
    FOR_EACH_STRING (key, keys) {
        const char *value = json_text_at(manifest, key);
        g_autofree char *quoted = value ? g_shell_quote(value) : NULL;
        if (quoted)
            g_string_append_printf(text, "npm_package_%s=%s ", key, quoted);
    }
    /* Or a Yarn that the tests start would print more than it does within a script. */
    g_string_append(text, "YARN_WRAP_OUTPUT=false PATH=");
    g_autofree char *folder = g_strdup(step->folder);
    for (char *end; (end = strrchr(folder, '/')); *end = '\0') {
        g_autofree char *quoted = g_shell_quote(folder);
        if (path_has(folder, "node_modules/.bin"))
            g_string_append_printf(text, "%s/node_modules/.bin:", quoted);
    }
    g_string_append_printf(text, "\"$PATH\" %s", step->variables);
    return g_string_free(text, FALSE);
}

char *node_steps_join(const GPtrArray *steps)
{
    GString *line = g_string_new(NULL);
    bool builds = false;
    FOR_EACH (const Step, step, steps)
        builds |= step->kind == STEP_OTHER;
    /* A mutant with a type error is invalid, whatever the tests make of it. */
    for (int is_check = 1; is_check >= 0; is_check--) {
        FOR_EACH (const Step, step, steps) {
            g_autofree char *folder = g_shell_quote(step->folder);
            g_autofree char *environment = step_environment(step);
            if ((step->kind == STEP_TYPE_CHECK && !builds) == is_check)
                g_string_append_printf(line, "%scd %s && %s%s", line->len ? " && " : "", folder,
                                       environment, step->command);
        }
    }
    return g_string_free(line, FALSE);
}

static char *find_hindrance(const Config *config, const GPtrArray *steps)
{
    if (!steps)
        return g_strdup(
            "the test command is no plain call of vitest, jest, mocha or `node --test`");
    if (config_text(config, OPTION_BUILD_COMMAND) || config_text(config, OPTION_RESET_COMMAND))
        return g_strdup("the test command has a build or a reset before it");
    FOR_EACH (const Step, step, steps) {
        if (step->kind == STEP_OTHER)
            return g_strdup_printf("the test command also runs `%s`", step->command);
    }
    return NULL;
}

bool node_choose_runner(Config *config, char **hindrance, GError **error)
{
    const char *wanted = config_text(config, OPTION_RUNNER);
    if (same(wanted, "command"))
        return true;
    g_autofree char *folder = path_join(config->root, config_text(config, OPTION_FOLDER));
    g_autoptr(GPtrArray) steps = node_steps(folder, config_text(config, OPTION_TEST_COMMAND));
    *hindrance = find_hindrance(config, steps);
    const char *found = "command";
    for (guint i = *hindrance ? 0 : steps->len; i-- > 0;) {
        const Step *step = steps->pdata[i];
        found = step->framework && !same(found, wanted) ? step->framework : found;
    }
    /* pytest may be meant for another part of the project. */
    if (same(wanted, "auto") || same(wanted, "pytest"))
        return config_set_text(config, "runner", found, ORIGIN_DETECTED, error);
    return same(found, wanted) ||
           fail(error, FAULT_USAGE, "the %s runner cannot be used: %s", wanted,
                *hindrance ? *hindrance : "the test command runs another framework");
}
