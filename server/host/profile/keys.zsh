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

# $WIDGET cannot say which is wanted: fzf and others call these from widgets of their own.
_neural_complete() {
  _neural_load_completion
  zle expand-or-complete
}
_neural_complete_backwards() {
  _neural_load_completion
  zle reverse-menu-complete
}
zle -N load-and-expand-or-complete _neural_complete
zle -N load-and-reverse-menu-complete _neural_complete_backwards

# Zsh would type the end of a sequence that is bound to nothing. This reads it up
# to its final character.
_neural_skip_sequence() {
  emulate -L zsh
  local key
  while read -k -t 0.1 key && [[ $key == [\ -?] ]]; do :; done
  return 0
}
zle -N skip-sequence _neural_skip_sequence

# After the person's files, which may have started the keymaps afresh.
_neural_ignore_other_keys() {
  emulate -L zsh
  local keymap
  for keymap in emacs viins vicmd; do
    bindkey -M $keymap '\e[' skip-sequence
    # F1 to F4. In vi mode, Esc and O alone open a line.
    bindkey -M $keymap -s '\eOP' '' '\eOQ' '' '\eOR' '' '\eOS' ''
  done
}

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

  # viins too, so that `bindkey -v` in ~/.zshrc loses none of these.
  for keymap in emacs viins; do
    # Arrows, Home and End arrive as CSI or as SS3, depending on the cursor key mode.
    _neural_bind up-line-or-beginning-search '\e[A' '\eOA'
    _neural_bind down-line-or-beginning-search '\e[B' '\eOB'
    _neural_bind beginning-of-line '\e[H' '\eOH' '\e[1~'
    _neural_bind end-of-line '\e[F' '\eOF' '\e[4~'
    _neural_bind history-beginning-search-backward '\e[5~'
    _neural_bind history-beginning-search-forward '\e[6~'
    _neural_bind backward-char '\e[1;2D'
    _neural_bind forward-char '\e[1;2C'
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

  # Other clients may send Shift+Enter so, unasked.
  for keymap in emacs viins vicmd menuselect; do
    bindkey -M $keymap -s '\e[13;2u' '^M'
  done
}
