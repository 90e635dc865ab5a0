/* A whole run: from a project with its mutants to the manifest on disk. */
#pragma once

#include "engine/project.h"
#include "store/manifest.h"

/* Sets `manifest` once any mutant has been tried, even if the run then fails. */
bool run_project(Project *project, Manifest **manifest, GError **error);
