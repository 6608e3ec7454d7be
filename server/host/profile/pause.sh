# shellcheck shell=bash
# Read by both Zsh and Bash. The file that NEURAL_TERMINAL_PAUSE names exists
# while the terminal is paused for agents.

_neural_is_paused() {
  [[ -n ${NEURAL_TERMINAL_PAUSE-} ]] || return 1
  [[ -e $NEURAL_TERMINAL_PAUSE ]] || { [[ -n ${TMUX-} ]] && _neural_has_paused_tmux_client; }
}

# A pane inherits the variable from whichever terminal started the tmux server.
# The terminals that show it now are those of its session's clients.
_neural_has_paused_tmux_client() {
  [[ -z ${ZSH_VERSION-} ]] || emulate -L sh
  local marker pid panes
  for marker in "${NEURAL_TERMINAL_PAUSE%/*}"/*; do
    # While no terminal is paused, this starts no process.
    [[ -e $marker ]] || continue
    while read -r pid panes; do
      [[ " $panes " == *" ${TMUX_PANE-} "* ]] || continue
      command grep -qszxF "NEURAL_TERMINAL_PAUSE=$marker" "/proc/$pid/environ" && return 0
    done < <(command tmux list-clients -F '#{client_pid} #{W:#{P:#{pane_id} }}' 2>/dev/null)
  done
  return 1
}
