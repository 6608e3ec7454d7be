# Reads the person's own files, each once. It is no function, since what they
# declare would be local to it.

typeset -ga _neural_read_files
typeset -gi _neural_is_starting=1
typeset -g _neural_source='builtin source "$_neural_profile/once.zsh"'

# One of these files may source another, so in them `source` goes through once.zsh.
_neural_watch_sources() {
  (( _neural_is_starting )) || return 0
  : ${aliases[source]=$_neural_source} ${aliases[.]=$_neural_source}
}

_neural_stop_watching_sources() {
  [[ ${aliases[source]-} == "$_neural_source" ]] && unalias source
  [[ ${aliases[.]-} == "$_neural_source" ]] && unalias .
  return 0
}

_neural_is_dotfile() {
  (( _neural_is_starting )) &&
    [[ $1 -ef ${ZDOTDIR:-$HOME}/.zprofile || $1 -ef ${ZDOTDIR:-$HOME}/.zshrc || $1 -ef ~/.zshrc.local ]]
}

# Fails for a file that has been read.
_neural_claim_dotfile() {
  emulate -L zsh
  (( ${_neural_read_files[(Ie)${1:A}]} )) && return 1
  _neural_read_files+=("${1:A}")
}

# These wait for ~/.zshrc: a function there with an alias's name would be a
# syntax error, and its prompt should not get our branch beside it.
_neural_add_late_defaults() {
  emulate -L zsh
  local name meaning
  for name meaning in ls 'ls --color=auto' grep 'grep --color=auto' ll 'ls -lh' la 'ls -A' l 'ls -CF'; do
    (( ${+aliases[$name]} || ${+functions[$name]} )) || alias "$name=$meaning"
  done
  if [[ $PROMPT != "$_neural_default_prompt" && ${RPROMPT-} == "$_neural_default_rprompt" ]]; then
    RPROMPT=
  fi
}

# One block, so that it is parsed before any of their aliases exist. Ctrl+C may cut it short.
{
  _neural_expect_multiplexer
  _neural_watch_sources
  for _neural_name in $_neural_dotfiles; do
    if [[ -r ${ZDOTDIR:-$HOME}/$_neural_name ]]; then
      builtin source "$_neural_profile/once.zsh" "${ZDOTDIR:-$HOME}/$_neural_name"
    fi
  done
  _neural_add_late_defaults
  [[ -r ~/.zshrc.local ]] && builtin source "$_neural_profile/once.zsh" ~/.zshrc.local
} always {
  _neural_stop_watching_sources
  _neural_stop_expecting_multiplexer
  _neural_is_starting=0
  unset _neural_name _neural_file
}
