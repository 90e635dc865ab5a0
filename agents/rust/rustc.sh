#!/bin/sh
# Cargo's wrapper for the crates of a workspace.
exec "$@" --cap-lints=allow \
    --extern sabot_agent="$SABOT_SCRATCH/libsabot_agent.rlib" -L "$SABOT_SCRATCH"
