# shellcheck shell=bash
# Read by both Zsh and Bash. The account's own person starts with its history.

# Takes the files that it might be in, the likeliest first.
_neural_inherit_history() {
  [[ -n ${NEURAL_TERMINAL_INHERITS_HISTORY-} && -n ${NEURAL_TERMINAL_HISTORY-} ]] || return 0
  local file
  for file in "$@"; do
    [[ -e $NEURAL_TERMINAL_HISTORY ]] && break
    [[ -f $file && -r $file ]] && command cat -- "$file" >"$NEURAL_TERMINAL_HISTORY"
  done
  unset NEURAL_TERMINAL_INHERITS_HISTORY
}
