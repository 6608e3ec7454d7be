# Stands in for `source` in the person's own start-up files. See dotfiles.zsh.
{
  typeset -g _neural_file=${1-}
  (( $# )) && shift
  if ! _neural_is_dotfile "$_neural_file"; then
    # A framework's files get the real one.
    (( _neural_is_starting )) && _neural_stop_watching_sources
    { builtin source "$_neural_file" "$@" } always { _neural_watch_sources }
  elif _neural_claim_dotfile "$_neural_file"; then
    builtin source "$_neural_file" "$@"
  fi
}
