# A Zsh started from this one, even through tmux, should have the profile too. It
# needs ZDOTDIR for that, which nothing else may see. So for the length of one
# command line, a function of the program's name sets it for that program alone.

typeset -ga _neural_launchers

_neural_add_launcher() {
  emulate -L zsh
  (( ${+functions[$1]} )) && return
  _neural_launchers+=("$1")
  if [[ $1 == exec ]]; then
    functions[exec]='ZDOTDIR=$_neural_profile builtin exec "$@"'
  else
    functions[$1]='ZDOTDIR=$_neural_profile command '${(q)1}' "$@"'
  fi
}

# Takes the command line, with its aliases expanded.
_neural_add_launchers() {
  emulate -L zsh
  local word before=';'
  for word in ${(z)1}; do
    [[ ${(Q)word} == ('$SHELL'|'${SHELL}') ]] && word=$SHELL
    if [[ $before == omz && $word == reload ]]; then
      _neural_add_launcher exec
    elif [[ ${word:t} == (zsh|tmux|screen|zellij|byobu) ]]; then
      case $before in
        (exec) _neural_add_launcher exec ;;
        (';'|'&&'|'||'|'&'|'{'|'('|then|else|do|*=*) _neural_add_launcher "$word" ;;
      esac
    fi
    before=$word
  done
}

_neural_remove_launchers() {
  emulate -L zsh
  (( ${#_neural_launchers} )) && unfunction -- $_neural_launchers
  _neural_launchers=()
}
