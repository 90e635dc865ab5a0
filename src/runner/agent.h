/* The agent protocol, as docs/agents.md describes it: the requests, and the course of a trial. */
#pragma once

#include "runner/channel.h"
#include "runner/runner.h"

/* Each returns a new message. */
json_t *agent_setup(const Setting *setting);
json_t *agent_plan(const Plan *plan);

/* These leave `is_alive` false if the agent has to be started again. */
bool agent_place(Channel *channel, const Process *process, const Trial *trial, Placement *placement,
                 bool *is_alive, GError **error);
bool agent_run(Channel *channel, const Process *process, const Setting *setting, const Trial *trial,
               Outcome *outcome, bool *is_alive, GError **error);
