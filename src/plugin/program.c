#include "plugin/program.h"

#include "base/files.h"
#include "base/text.h"

#include <sys/socket.h>
#include <unistd.h>

#define ANSWER_SECONDS 10
#define READ_SECONDS 5
#define MOST_MEMORY (2048 * MEBIBYTE)

bool program_start(Program *program, const char *name, const char *command, const char *root,
                   bool answers, GError **error)
{
    int far_end;
    if (!channel_open(&program->channel, &far_end, error))
        return false;
    program->name = g_strdup(name);
    setsockopt(program->channel.socket, SOL_SOCKET, SO_SNDTIMEO,
               &(struct timeval){.tv_sec = READ_SECONDS}, sizeof(struct timeval));
    char *argv[] = {"/bin/sh", "-c", (char *)command, NULL};
    g_auto(GStrv) env = g_get_environ();
    Launch launch = {argv, env, root, {far_end, answers ? far_end : STDERR_FILENO, STDERR_FILENO}};
    bool started = process_start(&program->process, launch, error);
    close(far_end);
    return started;
}

bool program_send(Program *program, json_t *message)
{
    return channel_send(&program->channel, message);
}

json_t *program_ask(Program *program, json_t *question, const char **trouble)
{
    g_auto(Meter) meter = meter_start((Usage){.seconds = ANSWER_SECONDS, .memory = MOST_MEMORY});
    json_t *answer = NULL;
    *trouble = "has ended, or does not read its input";
    if (!program_send(program, question))
        return NULL;
    channel_receive(&program->channel, &program->process, &meter, &answer, NULL);
    *trouble = same(meter.exceeded, "time") ? "gave no answer in " G_STRINGIFY(ANSWER_SECONDS) " s"
               : meter.exceeded             ? "takes too much memory"
                                            : "has ended, or has printed a line that is not JSON";
    return answer;
}

int program_stop(Program *program, double seconds)
{
    if (program->process.keeper && seconds > 0) {
        g_auto(Meter) meter = meter_start((Usage){.seconds = seconds});
        shutdown(program->channel.socket, SHUT_WR);
        meter_wait(&meter, &program->process, -1, NULL);
    }
    channel_close(&program->channel);
    g_clear_pointer(&program->name, g_free);
    return process_finish(&program->process);
}

GStrv programs_list(const Config *config, OptionId option, const char *folder)
{
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();
    g_auto(GStrv) given = config_list(config, option);
    g_strv_builder_addv(commands, (const char **)given);
    g_autofree char *absolute = path_join(config->root, folder);
    g_auto(GStrv) names = folder_list(absolute);
    FOR_EACH_STRING (name, names) {
        g_autofree char *path = path_join(absolute, name);
        g_autofree char *relative = path_join(folder, name);
        bool is_rules = option == OPTION_PLUGINS && path_is_yaml(name);
        g_autofree char *command =
            is_rules ? g_strdup(relative) : text_command((char *[]){relative, NULL});
        if (name[0] != '.' && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            (is_rules || access(path, X_OK) == 0) &&
            !g_strv_contains((const char *const *)given, command))
            g_strv_builder_add(commands, command);
    }
    return g_strv_builder_end(commands);
}
