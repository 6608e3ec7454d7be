# OSC 133 and OSC 7 marks: where prompts and commands start and end, and the
# current folder. Themes replace prompts and hooks at will, so each hook here
# puts back whatever the others have lost.

# OSC 7733 says that after a resize, Zsh draws everything from here on again.
typeset -g _neural_prompt_start=$'%{\e]7733;prompt\a\e]133;A\a%}'
typeset -g _neural_prompt_end=$'%{\e]133;B\a%}'
typeset -g _neural_command_end=$'%{\e]133;D;%?\a%}'
typeset -gi _neural_command_running _neural_line_init_count _neural_line_init_depth

# Sets REPLY to $1 with its bytes percent-encoded.
_neural_percent_encode() {
  emulate -L zsh -o extended_glob -o no_multibyte
  local MATCH MBEGIN MEND
  REPLY=${1//(#m)[^A-Za-z0-9._~\/-]/%${(l:2::0:)$(( [##16] #MATCH & 255 ))}}
}

_neural_unmark_prompt() {
  emulate -L zsh
  PROMPT=${${PROMPT//"$_neural_prompt_start"}//"$_neural_prompt_end"}
}

# The marks live inside the prompt so that they are drawn again whenever it is.
_neural_mark_prompt() {
  _neural_unmark_prompt
  # Without this option the %{ %} around each mark would be printed.
  [[ -o prompt_percent ]] || return 0
  emulate -L zsh -o extended_glob
  # A lone % at the end shows nothing, but would swallow the one that follows.
  [[ $PROMPT == (|*[^%])(%%)#% ]] && PROMPT=${PROMPT[1,-2]}
  PROMPT=$_neural_prompt_start$PROMPT$_neural_prompt_end
}

_neural_before_command() {
  emulate -L zsh
  # Commands that save, extend or export the prompt should see it as it was written.
  _neural_unmark_prompt
  _neural_install_hooks

  # Zsh prints its partial-line marker before any hook runs. The end mark rides in
  # front of it, which keeps the marker out of the command's output.
  typeset -g PROMPT_EOL_MARK=$_neural_command_end${${PROMPT_EOL_MARK-%B%S%#%s%b}//"$_neural_command_end"}
  _neural_command_running=1
  _neural_add_launchers "$3"

  local REPLY
  # After a resume, agents would be told the line.
  if (( ! _neural_is_private )) || _neural_is_paused; then
    _neural_percent_encode "${${1:-$3}[1,200]}"
  fi
  builtin print -rn -- $'\e[0 q\e]133;C'${REPLY:+;cmdline_url=$REPLY}$'\a'
  # A longer line follows in a sequence of its own, so that it can be run again.
  if [[ -n $REPLY ]] && (( ${#${1:-$3}} >= 200 )); then
    _neural_percent_encode "${${1:-$3}[1,1000]}"
    builtin print -rn -- $'\e]7733;line;'$REPLY$'\a'
  fi
}

# Sends the end mark, with the status $1, unless the partial-line marker carried it.
_neural_finish_command() {
  (( _neural_command_running )) || return 0
  _neural_command_running=0
  if [[ ${PROMPT_EOL_MARK-} != *"$_neural_command_end"* || ! -o prompt_sp || ! -o prompt_cr ]]; then
    builtin print -rn -- $'\e]133;D;'$1$'\a'
  fi
  _neural_tidy_terminal
  _neural_remove_launchers
  (( ${+PROMPT_EOL_MARK} )) && PROMPT_EOL_MARK=${PROMPT_EOL_MARK//"$_neural_command_end"}
  return 0
}

_neural_before_prompt() {
  _neural_finish_command $?
  _neural_is_private=0
  _neural_keep_own_history
  _neural_install_hooks
  _neural_mark_prompt
  _neural_report_edit_mode

  local REPLY
  _neural_percent_encode "$PWD"
  builtin print -rn -- $'\e]7;file://'"${HOST-}$REPLY"$'\a'
  [[ -o prompt_percent ]] || builtin print -n '\e]133;A\a'
  typeset -g _neural_prompt_prepared=1
}

# Runs once the prompt is on screen, when no precmd hook can change it any more.
_neural_line_started() {
  local exit_code=$?
  # The widget that ours displaced may have wrapped ours. Called back like that,
  # run the one displaced before it, and nothing else.
  local earlier=$(( _neural_line_init_count - _neural_line_init_depth ))
  local -i _neural_line_init_depth=$(( _neural_line_init_depth + 1 ))
  (( earlier > 0 )) && zle _neural_line_init_$earlier
  (( _neural_line_init_depth == 1 )) || return 0

  _neural_report_edit_mode
  [[ $CONTEXT != cont ]] || _neural_note_pause
  # Continuation lines and `vared` are not prompts for a command.
  [[ $CONTEXT == start ]] || return 0

  local drawn=$PROMPT
  if [[ -n ${_neural_prompt_prepared-} ]]; then
    _neural_mark_prompt
  else
    # Our precmd hook was removed, or an error in another one cut it off.
    _neural_finish_command $exit_code
    _neural_before_prompt
  fi
  _neural_prompt_prepared=
  [[ $PROMPT == "$drawn" ]] || zle .reset-prompt
  [[ -o prompt_percent ]] || builtin print -n '\e]133;B\a'
  return 0
}

# Ours go last, so that they see the prompt that the other hooks built.
_neural_install_hooks() {
  emulate -L zsh
  typeset -ga precmd_functions preexec_functions zshaddhistory_functions
  precmd_functions=(${precmd_functions:#_neural_before_prompt} _neural_before_prompt)
  preexec_functions=(${preexec_functions:#_neural_before_command} _neural_before_command)
  # This one goes first, so that what the others add is discarded too.
  zshaddhistory_functions=(_neural_drop_private_command ${zshaddhistory_functions:#_neural_drop_private_command})

  # Chained by hand: add-zle-hook-widget calls itself without end once a plugin
  # has wrapped its dispatcher.
  case ${widgets[zle-line-init]-} in
    (user:_neural_line_started) return ;;
    (?*) zle -A zle-line-init _neural_line_init_$(( ++_neural_line_init_count )) ;;
  esac
  zle -N zle-line-init _neural_line_started
}
