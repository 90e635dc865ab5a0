# Part of compiler.sh. Make compiles each unit that includes a changed header, but a mutant of one
# macro leaves most of them as they were. Those get the object that the same text gave before.
case " $* " in
# The compiler reads or writes more than the text and the object.
*\ @* | *-fmodule* | *include-pch* | *plugin* | *-Xclang*) exec "$real" "$@" ;;
*coverage* | *-fprofile* | *split-dwarf* | *save-temps* | *-header\ *) exec "$real" "$@" ;;
*\ -c\ *) ;;
*) exec "$real" "$@" ;;
esac

preprocess() {
    last=''
    for word; do
        shift
        case $last:$word in
        -o:* | -M[FTQ]:* | *:-o | *:-M*) ;;
        *) set -- "$@" "$word" ;;
        esac
        last=$word
    done
    "$real" "$@" -E
}

unit=$SABOT_SCRATCH/objects/$(echo "$PWD $real $*" | sha256sum | cut -c1-64)
{ mkdir -p "$unit" && preprocess "$@" >"$unit.i" && sum=$(sha256sum <"$unit.i"); } 2>/dev/null &&
    # What these two stand for is not in the text.
    ! grep -qE '#pragma +pack|incbin' "$unit.i" || sum=''
rm -f "$unit.i"
[ -n "$sum" ] || exec "$real" "$@"
entry=$unit/${sum%% *}
if [ -f "$entry/output" ]; then
    touch "$entry"
    [ -z "$depends" ] || cp "$entry/depends" "$depends"
    exec cp "$entry/output" "$output"
fi

"$real" "$@" || exit
(
    # shellcheck disable=SC2012 # The names are digests.
    cd "$unit" && ls -t | tail -n +4 | xargs rm -rf
)
mkdir -p "$entry" && { [ -z "$depends" ] || cp "$depends" "$entry/depends"; } &&
    cp "$output" "$entry/part" && mv "$entry/part" "$entry/output"
exit 0
