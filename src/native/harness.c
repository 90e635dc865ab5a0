#include "native/harness.h"

#include "base/text.h"

#define CATCH2                                                                                     \
    .filter = ".", .listed = "^(?<name>\\S.*)$",                                                   \
    .failed = "^-{20,}\\n(?<name>\\S.*)\\n(?:.*\\n)*?-{20,}$", .stop = "--abort", .before = "",    \
    .separator = ",", .after = "", .escaped = "\\,[]*~\""

const Harness harnesses[] = {
    {"test.paniconexit0",
     "-test\\.(run|skip|bench|fuzz)\\b",
     {"-test.list=."},
     "^(?<name>(?:Test|Example|Fuzz)\\S*)$",
     "^--- FAIL: (?<name>\\S+)",
     "-test.failfast",
     .before = "-test.run=^(",
     .separator = "|",
     .after = ")$"},
    {"RUST_TEST_THREADS",
     "(^| )(?!-q|--quiet|--no-?capture|--test-threads=)\\S",
     {"--list", "--format=terse"},
     "^(?<name>.+): test$",
     "^---- (?<name>.+) stdout ----$",
     .exact = "--exact"},
    {"_ZN7testing8internal",
     "--gtest_(filter|list)",
     {"--gtest_list_tests"},
     "^(?<suite>[\\w/]+\\.)(?:  #.*)?$|^  (?<name>[\\w/]+)(?:  #.*)?$",
     "^\\[  FAILED  \\] (?<name>[\\w/]+\\.[\\w/]+)",
     .before = "--gtest_filter=",
     .separator = ":",
     .after = ""},
    {"--list-test-names-only", .list = {"--list-test-names-only"}, CATCH2},
    {"_ZN5Catch7Session", .list = {"--list-tests", "--verbosity=quiet"}, CATCH2},
};

const Harness *harness_of(GBytes *binary, char *const *arguments)
{
    gsize size;
    const char *bytes = g_bytes_get_data(binary, &size);
    g_autofree char *line = g_strjoinv(" ", (char **)arguments);
    for (size_t i = 0; size && i < G_N_ELEMENTS(harnesses); i++) {
        const Harness *harness = &harnesses[i];
        if (memmem(bytes, size, harness->sign, strlen(harness->sign)))
            return text_matches(harness->filter, line) ? NULL : harness;
    }
    return NULL;
}

GPtrArray *harness_read(const char *pattern, const char *output)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *prefix = "";
    for (g_regex_match(regex, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *suite = g_match_info_fetch_named(match, "suite");
        g_autofree char *own = g_match_info_fetch_named(match, "name");
        g_autofree char *name = g_strconcat(prefix, own, NULL);
        if (suite && *suite)
            prefix = g_intern_string(suite);
        else
            g_ptr_array_add(names, (gpointer)g_intern_string(name));
    }
    return names;
}

static char *join_names(const Harness *harness, const GPtrArray *names)
{
    GString *text = g_string_new(harness->before);
    for (guint i = 0; i < names->len; i++) {
        g_string_append(text, i ? harness->separator : "");
        for (const char *at = names->pdata[i]; *at; at++) {
            if (harness->escaped && strchr(harness->escaped, *at))
                g_string_append_c(text, '\\');
            g_string_append_c(text, *at);
        }
    }
    return g_string_free(g_string_append(text, harness->after), FALSE);
}

GStrv harness_choose(const Harness *harness, const GPtrArray *names, bool stops)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *joined = names && harness->separator ? join_names(harness, names) : NULL;
    if (stops && harness->stop)
        g_strv_builder_add(words, harness->stop);
    if (names && harness->exact)
        g_strv_builder_add(words, harness->exact);
    if (joined)
        g_strv_builder_add(words, joined);
    for (guint i = 0; names && !joined && i < names->len; i++)
        g_strv_builder_add(words, names->pdata[i]);
    return g_strv_builder_end(words);
}
