/* The settings of one project: defaults, then sabot.toml, then flags, then what was detected. */
#pragma once

#include "config/foreign.h"
#include "config/options.h"

#define CONFIG_NAME "sabot.toml"
#define ORIGIN_DEFAULT "default"
#define ORIGIN_DETECTED "detected"

typedef struct {
    char *root; /* the project's folder: absolute, without links */
    json_t *values[OPTION_COUNT];
    char *origins[OPTION_COUNT]; /* "sabot.toml:3", "--workers", or an ORIGIN_ */
    json_t *usual_env;           /* the languages' variables, for where the user has not set them */
    char *file;                  /* the name of the one that was read, or NULL */
    Dialect dialect;             /* of that file */
} Config;

/* Reads `file`; without one, finds the project around the current folder, and its file.
 * `flags` holds entries of text. It takes from them only the keys of another tool's file. */
Config *config_load(const char *file, const json_t *flags, GError **error);

/* A copy, with the settings of [suite.NAME] in force if `suite` is given. */
Config *config_for_suite(const Config *config, const char *suite);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* Checks `value`, which is borrowed, and stores it. */
bool config_set(Config *config, const char *key, json_t *value, const char *origin, GError **error);
bool config_set_text(Config *config, const char *key, const char *text, const char *origin,
                     GError **error);

void config_reset(Config *config, OptionId id);
/* Resets those that take only some of the mutants: by a change, a share, a number or a time. */
void config_drop_sampling(Config *config);

const char *config_text(const Config *config, OptionId id); /* NULL if empty */
gint64 config_integer(const Config *config, OptionId id);
double config_number(const Config *config, OptionId id);
bool config_flag(const Config *config, OptionId id);
GStrv config_list(const Config *config, OptionId id);
GRegex *config_globs(const Config *config, OptionId id);

/* A path from the settings, with `~` expanded and made absolute from the project's root. */
char *config_path(const Config *config, const char *path);

/* An option's path, or NULL if it is empty. One from a flag starts at the current folder. */
char *config_path_at(const Config *config, OptionId id);

bool config_is_from_flag(const Config *config, OptionId id);

/* The values with which a verdict may differ, by key. */
json_t *config_deciding(const Config *config);

/* What the user has set, by key. */
json_t *config_to_json(const Config *config);
/* Sets what config_to_json() gave. */
bool config_from_json(Config *config, json_t *settings, const char *origin, GError **error);

/* "key = value" */
char *config_to_toml(const Config *config, OptionId id);

/* Takes `runner` unless the user wants the reference, or `hindrance` says why it cannot be used. */
bool config_settle_runner(Config *config, const char *runner, const char *hindrance,
                          GError **error);
