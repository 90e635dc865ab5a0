# Stands before a C or C++ compiler, which is $real. SABOT_COMPILER says what else it does.
PATH=${PATH#"${0%/*}":}
case "$PWD $*" in
# A build system is finding out what the compiler accepts.
*CMakeTmp* | *CMakeScratch* | *CompilerId* | *conftest* | *meson-private*) exec "$real" "$@" ;;
esac
set -- "$@" -w
case $SABOT_COMPILER in
note) printf '%s\0' "$PWD" "$real" "$@" >"$(mktemp "$SABOT_SCRATCH/units/XXXXXX")" ;;
esac
[ "$SABOT_COMPILER" = record ] || [ "$SABOT_COMPILER" = replay ] || exec "$real" "$@"

# A test command that compiles gets what was compiled with switches, unless another input differs.
output='' depends='' last=''
for word; do
    case $last in
    -o) output=$word ;;
    -MF) depends=$word ;;
    esac
    last=$word
done
[ -n "$output" ] || exec "$real" "$@"
read_inputs() (
    set -f
    IFS='
'
    files=''
    while read -r file; do files=$files$file$IFS; done <"$entry/list"
    # shellcheck disable=SC2086
    exec cat -- $files
)

# Each trial comes here for each file, so this starts as few programs as it can.
# Records go by the last two names in the output's path, which are the same for all workers.
call="$PWD $real $*" path=$PWD/$output number=0
entries=$SABOT_RECORDS/in-${path#"${path%/*/*}"/}
if [ "$SABOT_COMPILER" = replay ]; then
    known=''
    while [ "$known" != "$call" ]; do
        entry=$entries/$((number += 1))
        [ -d "$entry" ] || exec "$real" "$@"
        [ ! -f "$entry/call" ] || IFS= read -r known <"$entry/call"
    done
    read_inputs | cmp -s - "$entry/inputs" || exec "$real" "$@"
    [ -z "$depends" ] || cp "$entry/depends" "$depends"
    exec cp "$entry/output" "$output"
fi

"$real" "$@" || exit
mkdir -p "$entries" || exit
until entry=$entries/$((number += 1)) && mkdir "$entry" 2>/dev/null; do
    [ -d "$entry" ] || exit
done
{
    printf '%s\n' "$@"
    "$real" "$@" -fsyntax-only -H 2>&1 | sed -n 's/^\.\.* //p' | grep -v '^//*usr/'
} | while IFS= read -r file; do
    [ -f "$file" ] || continue
    case $file in
    "$output" | "$depends") continue ;;
    *.[oa] | *.so) ;;
    *) grep -qF -e SABOT_AGENT -e '/switched/agent.h"' "$file" && continue ;;
    esac
    printf '%s\n' "$file"
done >"$entry/list"
echo /dev/null >>"$entry/list"
read_inputs >"$entry/inputs"
[ -z "$depends" ] || cp "$depends" "$entry/depends"
if cp "$output" "$entry/output"; then printf '%s\n' "$call" >"$entry/call"; fi
