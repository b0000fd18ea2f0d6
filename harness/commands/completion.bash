# shellcheck shell=bash
# Completion for clverdict. The words come from the program's own help, so they cannot go stale.
_clverdict() {
  local current=$2 words
  if ((COMP_CWORD == 1)); then
    words="$("$1" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
  elif [[ $3 == --target ]]; then
    words=$("$1" devices 2>/dev/null | awk '/^$|^Not usable/ { exit } /^[^ ]/')
  elif [[ $current == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --usage 2>/dev/null | grep -oE -- '--[a-z][a-z-]*')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}
complete -o default -F _clverdict clverdict
