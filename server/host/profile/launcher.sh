#!/bin/sh
# Stands in for tmux while a person's files are read, so that the panes of one
# that they start have the profile too. See nested.zsh.
IFS=:
for folder in $PATH; do
  [ -e "$folder/../nested.zsh" ] && continue
  [ -x "$folder/tmux" ] && ZDOTDIR=${0%/*/*} exec "$folder/tmux" "$@"
done
echo "tmux: command not found" >&2
exit 127
