#include "cli/cli.h"

const Command *const commands[] = {&run_command,    &show_command,
                                   &find_command,   &apply_command,
                                   &verify_command, &report_command,
                                   &replay_command, &merge_command,
                                   &init_command,   &step_command,
                                   &morph_command,  &lsp_command,
                                   &manual_command, NULL};
