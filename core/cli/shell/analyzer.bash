# Completion for analyzer in bash. The program knows its plugins, so it supplies the words.
# shellcheck shell=bash

_analyzer() {
  local words=() lines line word i
  # Bash splits --name=value into three words, so join them again.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]-}
    if ((i > 1)) && [[ ${words[-1]} == -* && ($word == = || ${COMP_WORDS[i - 1]} == =) ]]; then
      words[-1]+=$word
    else
      words+=("$word")
    fi
  done
  # Bash replaces only the part after the equals sign.
  local kept=
  [[ ${COMP_WORDS[COMP_CWORD]-} == "${words[-1]}" ]] || kept=${words[-1]%%=*}=

  mapfile -t lines < <("${COMP_WORDS[0]/#\~\//$HOME/}" __complete "${words[@]}" 2>/dev/null)
  COMPREPLY=()
  for line in "${lines[@]:1}"; do
    word=${line%%$'\t'*}
    COMPREPLY+=("${word#"$kept"}")
  done
  if [[ ${lines[0]-files} == files ]]; then
    compopt -o default -o filenames 2>/dev/null
    if ((${#COMPREPLY[@]} > 0)); then
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${words[-1]}")
    fi
  elif [[ ${COMPREPLY[0]-} == *= && ${#COMPREPLY[@]} == 1 ]]; then
    compopt -o nospace 2>/dev/null
  fi
  return 0
}

complete -F _analyzer analyzer
