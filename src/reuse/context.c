#include "reuse/context.h"

#include "base/files.h"
#include "base/text.h"
#include "source/git.h"
#include "source/tree.h"

/* Interpreters, compilers and test frameworks read these. */
#define TOOLS_VARIABLES                                                                            \
    "\\A(?:PYTHON(?!UNBUFFERED|DONTWRITE)\\w+|PYTEST_\\w+|DJANGO_\\w+|NODE_(?:OPTIONS|ENV|PATH)|"  \
    "TZ|(?:C|CXX|CPP|LD|RUST|GO)FLAGS|CC|CXX|GO(?:OS|ARCH)|JAVA_TOOL_OPTIONS|MAVEN_OPTS)\\z"
/* A digest gets committed, and a short secret could be guessed from it. */
#define SECRET_VARIABLES "KEY|TOKEN|SECRET|PASS|CREDENTIAL"
#define JVM_BUILD_FILE "(?:pom\\.xml|\\.gradle(?:\\.kts)?|\\.versions\\.toml)\\z"
#define JVM_GROUP "(?<=<groupId>)\\w[\\w.-]*|(?<=['\"])\\w[\\w.-]*(?=:[\\w.-]+[:'\"])"

static void add_variable(json_t *variables, const char *name, const char *value, const char *root)
{
    bool is_secret = text_matches("(?i)" SECRET_VARIABLES, name);
    g_autoptr(GString) text = g_string_new(is_secret && *value ? "set" : value);
    g_string_replace(text, root, "", 0);
    g_autofree char *escaped = g_strescape(text->str, NULL);
    json_object_set_new(variables, name, json_string(escaped));
}

static void add_variables(Digest *digest, const Config *config, const Inventory *inventory)
{
    g_autoptr(json_t) variables = json_object();
    g_autoptr(GRegex) tools = g_regex_new(TOOLS_VARIABLES, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) names = g_listenv();
    FOR_EACH_STRING (name, names) {
        const char *usual = json_text_at(config->usual_env, name);
        if ((g_strv_contains((const char **)inventory->variables, name) ||
             g_regex_match(tools, name, 0, NULL)) &&
            !same(usual, g_getenv(name)))
            add_variable(variables, name, g_getenv(name), config->root);
    }
    const char *name;
    const json_t *value;
    json_object_foreach (config->values[OPTION_ENV], name, value)
        add_variable(variables, name, json_string_value(value), config->root);
    digest_add_json(digest, variables);
}

static void add_toolchains(Digest *digest, const Project *part)
{
    g_autofree char *folder =
        path_join(part->config->root, config_text(part->config, OPTION_FOLDER));
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const Language, language, part->languages) {
        const char *command = json_text_at(language->data, "version");
        g_autofree char *out = NULL;
        g_autofree char *log = NULL;
        if (command && g_hash_table_add(asked, (gpointer)command) &&
            g_spawn_sync(folder, (char *[]){"/bin/sh", "-c", (char *)command, NULL}, NULL,
                         G_SPAWN_DEFAULT, NULL, NULL, &out, &log, NULL, NULL)) {
            digest_add(digest, out);
            digest_add(digest, log);
        }
    }
}

static void add_node_packages(Digest *digest, const char *folder, const char *root)
{
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *package = path_join(folder, name);
        g_autofree char *manifest = path_join(package, "package.json");
        g_autofree char *text = NULL;
        if (name[0] == '@')
            add_node_packages(digest, package, root);
        if (name[0] == '.' || !g_file_get_contents(manifest, &text, NULL, NULL))
            continue;
        g_autofree char *real =
            g_file_test(package, G_FILE_TEST_IS_SYMLINK) ? path_resolve(package) : NULL;
        digest_add(digest, name);
        /* The project's own are among its files. One that `npm link` has put here has no version
         * that its edits would change. */
        if (!real || strstr(real, "/node_modules/"))
            digest_add(digest, text);
        else if (!path_below(root, real))
            digest_add_stamps(digest, real);
    }
}

static void add_python(Digest *digest, const Python *python)
{
    digest_add(digest, json_text_at(python->facts, "version"));
    digest_add_json(digest, json_object_get(python->facts, "packages"));
    g_auto(GStrv) folders = json_to_strings(json_object_get(python->facts, "outside"));
    FOR_EACH_STRING (folder, folders)
        digest_add_stamps(digest, folder);
}

static void add_snapshots_in(Digest *digest, const char *group)
{
    g_auto(GStrv) artifacts = folder_list(group);
    FOR_EACH_STRING (artifact, artifacts) {
        g_autofree char *folder = path_join(group, artifact);
        g_auto(GStrv) versions = folder_list(folder);
        FOR_EACH_STRING (version, versions) {
            g_autofree char *path = path_join(folder, version);
            if (g_str_has_suffix(version, "-SNAPSHOT"))
                digest_add_stamps(digest, path);
        }
    }
}

/* A build file names the versions of its jars, but a snapshot changes under its name. */
static void add_snapshots(Digest *digest, const char *build_file)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) groups = g_regex_new(JVM_GROUP, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(build_file, &text, NULL, NULL))
        return;
    for (g_regex_match(groups, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 0);
        g_autofree char *gradle =
            path_join(g_get_home_dir(), ".gradle/caches/modules-2/files-2.1", group);
        g_autofree char *maven =
            path_join(g_get_home_dir(), ".m2/repository", g_strdelimit(group, ".", '/'));
        add_snapshots_in(digest, gradle);
        add_snapshots_in(digest, maven);
    }
}

static void add_dependencies(Digest *digest, const Project *part, const char *root)
{
    bool is_own = same(root, part->config->root);
    g_autoptr(GRegex) nothing = g_regex_new("(?!)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) build_files = g_regex_new(JVM_BUILD_FILE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) entries =
        is_own ? g_ptr_array_ref(part->entries) : tree_list(root, nothing);
    FOR_EACH (const Entry, entry, entries) {
        g_autofree char *folder = path_join(root, entry->path);
        if (entry->kind == ENTRY_DEPENDENCIES && g_str_has_suffix(folder, "/node_modules"))
            add_node_packages(digest, folder, root);
        else if (g_regex_match(build_files, entry->path, 0, NULL))
            add_snapshots(digest, folder);
    }
    g_autoptr(Python) installed =
        part->python && !is_own ? python_find(part->config, root, part->entries, NULL) : NULL;
    if (part->python)
        add_python(digest, installed ? installed : part->python);
}

char *context_digest(const Project *part, const Inventory *inventory, const char *root)
{
    g_autoptr(Digest) digest = digest_new();
    g_autoptr(json_t) settings = config_deciding(part->config);
    g_autofree char *neighbours = git_describe_neighbours(part->config->root);
    digest_add(digest, SABOT_VERSION);
    digest_add_json(digest, settings);
    digest_add(digest, neighbours);
    add_variables(digest, part->config, inventory);
    add_toolchains(digest, part);
    add_dependencies(digest, part, root);
    return digest_text(digest, DIGEST_LENGTH);
}
