# Starts hookpack's runner. If that cannot run, the rest of the entry answers, with the cause in $hp_fault.
# Each entry sources this file, with the scripts' folder in $hookpack and "$@" as <event> [flag] <hook>...
# The variables have a prefix, since setting one that is exported would change it for the hooks too.

{{callsFolder}}

# The agent does not wait for the first two. A follow-up ends here, unless a hook awaits the end of a call,
# and the last one unless a background entry is at work.
case $2 in
  --background) {{background}} ;;
  --follow-up) {{followUp}} ;;
  --awaited) {{awaited}} ;;
  --after-records) {{afterRecords}} ;;
esac

# Nor does it wait for a batch of one call, if all of these hooks said before it that they would only record it.
hp_only_record() {
  [ "$1$hp_again" = PostToolBatch ] || return
  read -r hp_call hp_names 2>/dev/null <"$hp_calls/quiet" || return
  shift
  for hp_name; do case " $hp_names " in *" $hp_name "*) ;; *) return 1 ;; esac; done
}
if hp_only_record "$@"; then
  hp_again=yes hp_input=$(cat)
  case $hp_input in
    *'"tool_use_id"'*'"tool_use_id"'*) ;;
    # An entry of this name may stand in on another event.
    *'"hook_event_name":"PostToolBatch"'*"\"tool_use_id\":\"$hp_call\""*)
      shift
      set -- PostToolBatch --background "$@"
      # Marked as at work before the agent goes on, so that later events wait for this one's record.
      true 2>/dev/null >"$hp_calls/.$$"
      { printf %s "$hp_input" | . "$hookpack/{{launcher}}"; } >/dev/null 2>&1 &
      exit 0
      ;;
  esac
  printf %s "$hp_input" | . "$hookpack/{{launcher}}"
  exit
fi

hp_fault="hookpack found no Node 20 or later. In a terminal that has one, run: hookpack doctor --fix (or set HOOKPACK_NODE)"
for hp_node in ${HOOKPACK_NODE:+"$HOOKPACK_NODE"} node; do
  # The project's tools need a Node too. One that is on PATH already keeps its place.
  case $hp_node in /*) PATH=$PATH:${hp_node%/*} ;; esac
  # Descriptor 3 stays open as a spare for the reply.
  { hp_errors=$("$hp_node" "$hookpack/loader" "$@" 2>&1 >&3); } 3>&1 2>/dev/null
  hp_status=$?
  case $hp_status in
    0 | 2)
      [ -z "$hp_errors" ] || printf '%s\n' "$hp_errors" >&2
      exit $hp_status
      ;;
    # Too old, not runnable or not found. The input is still unread, so the next one can have it.
    {{oldNode}} | 126 | 127) ;;
    *)
      hp_fault=
      break
      ;;
  esac
done

# Scripts can go in the middle of a session. The person does not hear a background entry, so Stop has to tell.
[ -z "$HOOKPACK_BACKGROUND" ] || rm -f "$hp_calls/sound"
if [ "$1:$hp_fault" = Stop: ]; then
  echo '{"systemMessage":"The hookpack scripts are missing or damaged. Run: hookpack doctor"}'
  exit 0
fi
