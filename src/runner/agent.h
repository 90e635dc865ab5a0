/* The agent protocol, as docs/agents.md describes it: the requests, and the course of a trial. */
#pragma once

#include "runner/channel.h"
#include "runner/readings.h"

/* A process of an agent that takes trials, and has each carried out by a child. */
typedef struct {
    Channel channel;
    const Process *process;
    const Setting *setting;
    Layer layer;
    Readings readings;
    pid_t lingering; /* the child that has stayed after its trial, or 0 */
    pid_t compiler;  /* its own process, if that grows with work which is not the tests'; or 0 */
    bool is_lost;    /* the agent has to be started again */
} Zygote;

void zygote_close(Zygote *zygote);

/* Each returns a new message. */
json_t *agent_setup(const Setting *setting);
json_t *agent_plan(const Plan *plan);
json_t *agent_mutant(const Trial *trial);

bool agent_place(Zygote *zygote, const Trial *trial, Placement *placement, GError **error);
bool agent_run(Zygote *zygote, const Trial *trial, Outcome *outcome, GError **error);
