/* The temporary folder of one run:
 *
 *     agents/     the agents, unpacked
 *     master/     the project as it was when the run began; no test can write to it
 *     0001/...    the workspaces
 */
#pragma once

#include "config/config.h"
#include "sandbox/meter.h"

typedef struct {
    const Config *config;
    char *folder;
    char *master;
    char *project_path; /* where the project lies in master/, and in a workspace's tree/ */
    Process janitor;
} Sandbox;

Sandbox *sandbox_new(const Config *config, const GPtrArray *entries, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* The free bytes on its disk. */
gint64 sandbox_room(const Sandbox *sandbox);

/* Where contained tests may write, beside their workspace. */
GStrv sandbox_writable_paths(const Sandbox *sandbox);
