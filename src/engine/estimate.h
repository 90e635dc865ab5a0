/* From the score of a sample to that of all mutants. */
#pragma once

#include "engine/project.h"
#include "store/manifest.h"

Estimate estimate_score(const Project *project);
