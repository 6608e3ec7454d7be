# Key bindings, and the cursor shape that tells viewers the editing mode.

# Zsh would pick vi keys whenever EDITOR mentions vi.
bindkey -e

# Word motions stop at each part of a path.
WORDCHARS=${WORDCHARS//\/}

# A block means overwrite and a bar means insert. Outside the editor, the answer
# is the mode that the next line starts in.
_neural_report_edit_mode() {
  if [[ ${ZLE_STATE-} == *overwrite* || ( -z ${ZLE_STATE-} && -o overstrike ) ]]; then
    builtin print -n '\e[2 q'
  else
    builtin print -n '\e[6 q'
  fi
}

# Replacing the widget itself covers Ctrl+X Ctrl+O and any key a person binds to it.
_neural_toggle_overwrite() {
  zle .overwrite-mode
  _neural_report_edit_mode
}
zle -N overwrite-mode _neural_toggle_overwrite

_neural_complete() {
  _neural_load_completion
  zle "${WIDGET#load-and-}"
}
zle -N load-and-expand-or-complete _neural_complete
zle -N load-and-reverse-menu-complete _neural_complete

autoload -Uz up-line-or-beginning-search down-line-or-beginning-search
zle -N up-line-or-beginning-search
zle -N down-line-or-beginning-search

() {
  local keymap
  _neural_bind() {
    local widget=$1 sequence
    shift
    for sequence; do
      bindkey -M $keymap $sequence $widget
    done
  }

  # viins too, so that `bindkey -v` in ~/.zshrc.local loses none of these.
  for keymap in emacs viins; do
    # Arrows, Home and End arrive as CSI or as SS3, depending on the cursor key mode.
    _neural_bind up-line-or-beginning-search '\e[A' '\eOA'
    _neural_bind down-line-or-beginning-search '\e[B' '\eOB'
    _neural_bind beginning-of-line '\e[H' '\eOH' '\e[1~'
    _neural_bind end-of-line '\e[F' '\eOF' '\e[4~'
    _neural_bind overwrite-mode '\e[2~'
    _neural_bind delete-char '\e[3~'
    # Modifier 5 is Ctrl and 3 is Alt.
    _neural_bind backward-word '\e[1;5D' '\e[1;3D'
    _neural_bind forward-word '\e[1;5C' '\e[1;3C'
    _neural_bind kill-word '\e[3;5~' '\e[3;3~'
    _neural_bind load-and-expand-or-complete '^I'
    _neural_bind load-and-reverse-menu-complete '\e[Z'
  done
  unfunction _neural_bind

  zmodload zsh/complist
  bindkey -M menuselect '\e[Z' reverse-menu-complete

  # Shift+Enter has a sequence of its own for programs that want it. Here it is Enter.
  for keymap in emacs viins vicmd menuselect; do
    bindkey -M $keymap -s '\e[13;2u' '^M'
  done
}
