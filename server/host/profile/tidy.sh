# shellcheck shell=bash
# Read by both Zsh and Bash. A program that is killed leaves its modes on.

_neural_tidy_terminal() {
  if [[ -n ${TMUX-} ]]; then
    # With mode 1049, tmux would go back to a cursor from long ago.
    builtin printf '\e[?1047l'
  elif [[ -z ${STY-} && ${TERM-} == xterm* ]]; then
    # Leaving the alternate screen restores a cursor, so one is saved first, which
    # makes it harmless on the main screen.
    builtin printf '\e[<16u\e7\e[?1049l\e[<16u'
  fi
  # The scroll region; mouse, focus and theme reports; then the cursor, keys and pen.
  builtin printf '\e7\e[r\e8\e[?9;1000;1002;1003;1004;1006;1016;2026;2031l\e[?7;25h\e[?1l\e>\e[4l\e(B\017\e[m'
}
