# Completion for bash. The program knows its own commands, flags and saved names, so it is asked.
# shellcheck shell=bash

_flamediff() {
  local word before=() typed kind candidate

  # Bash splits --view=diff into three words, and passes the current one with its backslashes.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || before+=("$word")
  done
  # shellcheck disable=SC2162 # Reading without -r is what removes them.
  IFS= read typed <<<"$2"

  # Readline quotes file names, which saved names need as well.
  compopt -o filenames
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r candidate _; do
      COMPREPLY+=("$candidate")
    done
  } < <("${1/#\~/$HOME}" --complete "${before[@]}" "$typed" 2>/dev/null)

  if [[ $kind == files ]]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
  fi
}

complete -F _flamediff flamediff
