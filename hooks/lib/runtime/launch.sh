# Starts hookpack's runner, and answers in its place when it cannot run.
# Each entry sources this file, with the scripts' folder in $hookpack and "$@" as <event> [flag] <hook>...
# The variables have a prefix, since setting one that is exported would change it for the hooks too.

# The agent does not wait for the first two. A follow-up ends here, unless a hook awaits the end of a call.
case $2 in
  --background) {{background}} ;;
  --follow-up) {{followUp}} ;;
  --awaited) {{awaited}} ;;
esac

hp_fault=node
for hp_node in ${HOOKPACK_NODE:+"$HOOKPACK_NODE"} node; do
  # The project's tools need a Node too. One that is on PATH already keeps its place.
  case $hp_node in /*) PATH=$PATH:${hp_node%/*} ;; esac
  { hp_errors=$("$hp_node" "$hookpack/loader" "$@" 2>&1 >&3 3>&-); } 3>&1 2>/dev/null
  hp_status=$?
  case $hp_status in
    0 | 2)
      [ -z "$hp_errors" ] || printf '%s\n' "$hp_errors" >&2
      exit $hp_status
      ;;
    # Too old, not runnable or not found. The input is still unread, so the next one can have it.
    {{oldNode}} | 126 | 127) ;;
    *)
      hp_fault=scripts
      break
      ;;
  esac
done

hp_event=$1
shift
hp_user=${CLAUDE_CONFIG_DIR:-${USERPROFILE:-$HOME}/.claude}
hp_project=${CLAUDE_PROJECT_DIR:-$PWD}/.claude
hp_remedy="Run: hookpack update"
hp_shared=
case $hookpack in
  "$hp_user/hookpack" | "$HOME/.claude/hookpack") ;;
  */.claude/hookpack) hp_project=${hookpack%/*} hp_shared=yes ;;
  */.claude/hookpack.local) hp_project=${hookpack%/*} ;;
  *) hp_remedy="Install the plugin again, or repeat hookpack attach." ;;
esac

# Prints "true" or "false" for each options file that sets "enabled" for the hook $1.
hp_settings() {
  hp_hook=$1
  set -- "$hp_user/hookpack.json"
  # What is committed has a say only over the project's own install.
  if [ -n "$hp_shared" ]; then
    set -- "$@" "$hp_project/hookpack.json" "$hp_project/hookpack.local.json"
  elif [ -z "$(git -C "$hp_project" ls-files ':(icase)hookpack.local.json')" ]; then
    set -- "$@" "$hp_project/hookpack.local.json"
  fi
  for hp_file; do
    # Split at its quotes, JSON is punctuation and strings by turns.
    [ -f "$hp_file" ] && LC_ALL=C awk -v hook="$hp_hook" '
      { text = text $0 }
      END {
        gsub(/\\./, "", text)
        count = split(text, part, "\"")
        for (i = 1; i < count; i += 2) {
          depth += gsub(/[{]/, "", part[i]) - gsub(/[}]/, "", part[i])
          if (depth == 1) section = part[i + 1]
          if (depth == 2 && section == hook && part[i + 1] == "enabled" && match(part[i + 2], /true|false/))
            print substr(part[i + 2], RSTART, RLENGTH)
        }
      }' <"$hp_file"
  done
}

hp_is_on() {
  case $(IFS=', ' && set -f && printf ',%s,' $HOOKPACK_DISABLE) in *",$1,"*) return 1 ;; esac
  case $(hp_settings "$1" 2>/dev/null) in *false) return 1 ;; esac
}

case $hp_fault in
  node) hp_line="hookpack found no Node 20 or later. In a terminal that has one, run: hookpack doctor --fix (or set HOOKPACK_NODE)" ;;
  scripts) hp_line="hookpack's scripts are missing or damaged. $hp_remedy" ;;
esac

for hp_name; do
  case $hp_event:$hp_fault in
    PreToolUse:* | PreSkillShellCommand:*)
      case " {{guards}} " in *" $hp_name "*) ;; *) continue ;; esac
      hp_is_on "$hp_name" || continue
      echo "[$hp_name] Stopped, because $hp_line" >&2
      exit 2
      ;;
    # Scripts can go in the middle of a session.
    SessionStart:* | Stop:scripts)
      hp_is_on "$hp_name" || continue
      echo "{\"systemMessage\":\"$hp_line\"}"
      exit 0
      ;;
  esac
done
exit 0
