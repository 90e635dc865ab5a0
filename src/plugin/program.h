/* A user's program, with lines of JSON on its standard input and output. */
#pragma once

#include "config/config.h"
#include "runner/channel.h"

#define PLUGIN_PROTOCOL 1
#define PLUGIN_FOLDER "sabot_plugins"

typedef struct {
    char *name;
    Process process;
    Channel channel;
} Program;

/* Starts a shell command in the project's root. What a listener prints goes to stderr. */
bool program_start(Program *program, const char *name, const char *command, const char *root,
                   bool answers, GError **error);

/* Takes `message`. False if the program is gone, or does not read. */
bool program_send(Program *program, json_t *message);

/* Takes `question`. NULL, with the reason in `trouble`, if there is no answer in time. */
json_t *program_ask(Program *program, json_t *question, const char **trouble);

/* Ends its input, gives it up to `seconds` to end too, and returns its exit status. */
int program_stop(Program *program, double seconds);

/* Commands from an option, then the quoted paths of what lies in a folder of the project and is a
 * program or a YAML file. */
GStrv programs_list(const Config *config, OptionId option, const char *folder);
