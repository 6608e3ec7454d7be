# A Zsh started from this one, even through tmux, should have the profile too. It
# needs ZDOTDIR for that, which nothing else may see. So for the length of one
# command line, a function of the program's name sets it for that program alone.

typeset -ga _neural_launchers

_neural_add_launcher() {
  emulate -L zsh
  (( ${+functions[$1]} )) && return
  _neural_launchers+=("$1")
  # An exported ZDOTDIR of the person's own goes along under another name.
  local variables='NEURAL_TERMINAL_ZDOTDIR=$(command printenv ZDOTDIR) ZDOTDIR=$_neural_profile'
  if [[ $1 == exec ]]; then
    functions[exec]=$variables' builtin exec "$@"'
  else
    functions[$1]=$variables' command '${(q)1}' "$@"'
  fi
}

# Takes the command line, with its aliases expanded. It also looks inside the
# short functions that the line calls, such as `reload() { exec zsh }`.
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
    elif (( $# == 1 && ${#functions[$word]} > 0 && ${#functions[$word]} < 500 )); then
      _neural_add_launchers "$functions[$word]" inside
    fi
    [[ $before == exec && $word == -* ]] || before=$word
  done
}

_neural_remove_launchers() {
  emulate -L zsh
  (( ${#_neural_launchers} )) && unfunction -- $_neural_launchers
  _neural_launchers=()
}

# Many start-up files start tmux, unless they are inside a multiplexer already.
typeset -ga _neural_pretended

_neural_expect_multiplexer() {
  emulate -L zsh
  local name
  if [[ -n ${ZSH_EXECUTION_STRING-} ]]; then
    # It would take the place of the command that this shell is for.
    for name in TMUX STY ZELLIJ; do
      (( ${+parameters[$name]} )) || { typeset -g $name=none; _neural_pretended+=($name) }
    done
  elif whence -p tmux >/dev/null; then
    path=("$_neural_profile/launchers" $path)
  fi
}

_neural_stop_expecting_multiplexer() {
  emulate -L zsh
  (( ${#_neural_pretended} )) && unset $_neural_pretended
  path=(${path:#"$_neural_profile/launchers"})
}
