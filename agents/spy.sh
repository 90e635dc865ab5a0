#!/bin/sh
# A test command calls this in place of a test program. It notes how.
set -e
note=$(mktemp -d "$SABOT_NOTES/XXXXXX")
program=$1
shift
case $program in
# These are deleted when the command ends.
"$TMPDIR"/*)
    cp "$program" "$note"
    program=$note/${program##*/}
    ;;
esac
printf '%s\0' "$PWD" "$program" "$@" >"$note/words"
env -0 >"$note/env"
