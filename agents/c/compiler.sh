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
key=$(echo "$PWD $real $*" | sed 's|/sabot-....../[0-9]*/||g' | cksum)
entry=$SABOT_SCRATCH/switched/compiled/$key
if [ "$SABOT_COMPILER" = replay ]; then
    [ -f "$entry/output" ] || exec "$real" "$@"
    xargs -0 cat <"$entry/list" | cmp -s - "$entry/inputs" || exec "$real" "$@"
    [ -z "$depends" ] || cp "$entry/depends" "$depends"
    exec cp "$entry/output" "$output"
fi

"$real" "$@" || exit
mkdir -p "$entry"
{
    printf '%s\n' "$@"
    "$real" "$@" -fsyntax-only -H 2>&1 | sed -n 's/^\.\.* //p' | grep -v '^/usr/'
} | while IFS= read -r file; do
    [ -f "$file" ] || continue
    case $file in
    "$output" | "$depends") continue ;;
    *.[oa] | *.so) ;;
    *) grep -qF -e SABOT_AGENT -e '/switched/agent.h"' "$file" && continue ;;
    esac
    printf '%s\0' "$file"
done >"$entry/list"
printf '/dev/null\0' >>"$entry/list"
xargs -0 cat <"$entry/list" >"$entry/inputs"
[ -z "$depends" ] || cp "$depends" "$entry/depends"
cp "$output" "$entry/output" || :
