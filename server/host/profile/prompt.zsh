# The prompt: a shortened folder and an arrow, with the Git branch on the right.
# It uses only the ANSI colours, so the terminal's theme decides the contrast.

# At most three parts of the path, cut further to leave 20 columns for typing.
PROMPT='%F{blue}%-22<…<%(4~|…/%2~|%~)%<<%f %(?|%F{green}|%F{red})❯%f '

# The branch goes through psvar, which Zsh never expands again, whatever the name
# holds. Slot 9 leaves the first ones to a person's own prompt.
# A branch left at the edge of an old line would wrap when the window narrows.
setopt transient_rprompt
RPROMPT='%(9V|%F{magenta}%24>…>%9v%>>%f|)'

typeset -g _neural_default_prompt=$PROMPT _neural_default_rprompt=$RPROMPT

# Sets REPLY to the Git directory that governs the current folder.
_neural_find_git_dir() {
  REPLY=${GIT_DIR-}
  [[ -n $REPLY ]] && return

  local folder=${PWD:A} pointer
  until [[ -f $folder/.git/HEAD || -f $folder/.git ]]; do
    [[ $folder == /?* ]] || return 1
    folder=${folder:h}
  done
  REPLY=$folder/.git
  [[ -d $REPLY ]] && return

  # In a worktree or a submodule, .git is a file that names the real directory.
  [[ -r $REPLY ]] && read -r pointer <$REPLY
  REPLY=${pointer#gitdir: }
  [[ $REPLY == /* ]] || REPLY=$folder/$REPLY
}

# Reading HEAD needs no process, and takes the same time in a repository of any size.
_neural_update_branch() {
  emulate -L zsh
  [[ ${RPROMPT-} == *%9v* ]] || return 0

  local REPLY head
  if _neural_find_git_dir && [[ -f $REPLY/HEAD && -r $REPLY/HEAD ]]; then
    read -r head <$REPLY/HEAD
  fi
  case $head in
    # The reftable format keeps only a placeholder in HEAD.
    ('ref: refs/heads/.invalid')
      psvar[9]=$(command git symbolic-ref --short HEAD 2>/dev/null ||
        command git rev-parse --short HEAD 2>/dev/null) ;;
    ('ref: '*) psvar[9]=${${head#ref: }#refs/heads/} ;;
    (*) psvar[9]=${head[1,7]} ;;
  esac
  return 0
}

autoload -Uz add-zsh-hook
add-zsh-hook precmd _neural_update_branch
