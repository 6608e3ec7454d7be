# For a chat's `!` command. Its shell is interactive, since ~/.zshrc often stops
# early otherwise, but it has no terminal.

_neural_folder=$PWD
_neural_dotfiles=(.zprofile $_neural_dotfiles)
{
  # What the files print is not the command's output.
  builtin source "$_neural_profile/dotfiles.zsh" &>/dev/null
  builtin cd -q -- "$_neural_folder"
  unset HISTFILE _neural_folder
  # Without `rcs`, ~/.zlogin and ~/.zlogout are not read.
  setopt no_rcs no_monitor no_hup no_correct no_correct_all rm_star_silent
  # An interactive shell ignores this signal.
  trap 'exit 143' TERM
}
