#!/bin/sh
exec "${0%/*}/rustc.sh" "${SABOT_RUSTDOC:-rustdoc}" "$@"
