# shellcheck shell=bash
# Installs what the other scripts need, and does nothing when it is there. Source it from the root.

fail() {
  echo "error: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Takes pairs: a command or file that shows that a Debian package is installed, and that package.
need_packages() {
  local missing=() as_root=()
  while (($# > 0)); do
    has "$1" || [[ $1 == /* && -e $1 ]] || missing+=("$2")
    shift 2
  done
  ((${#missing[@]} > 0)) || return 0
  if ! has apt-get; then
    echo "warning: install your system's equivalents of these Debian packages: ${missing[*]}" >&2
    return 0
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends "${missing[@]}"; } >&2 ||
    fail "could not install packages. As root, run: apt-get install ${missing[*]}"
}

need_build_tools() {
  has cargo || fail "Rust is missing. Install it from https://rustup.rs"
  need_packages cc build-essential npm npm zsh zsh \
    /usr/share/zsh-syntax-highlighting zsh-syntax-highlighting \
    /usr/share/zsh-autosuggestions zsh-autosuggestions
  local target=wasm32-unknown-unknown
  [[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target ||
    fail "could not add Rust's $target target"
}

# Takes one such pair, for a server that Debian would start open to the network. The tests start their own on loopback.
need_stopped_service() {
  local mask=(systemctl mask "$2.service")
  ((EUID == 0)) || mask=(sudo "${mask[@]}")
  if ! has "$1" && has apt-get && has systemctl; then
    "${mask[@]}" >&2 || fail "could not keep $2's service from starting. As root, run: ${mask[*]}"
  fi
  need_packages "$1" "$2"
}

# Debian has no package of Firefox's driver. conda-forge's is quicker to get than a build of Mozilla's crate.
need_geckodriver() {
  local folder=$PWD/end2end/.tools
  if has geckodriver || [[ -x $folder/bin/geckodriver ]]; then
    return 0
  fi
  { has micromamba && micromamba create --yes --quiet --prefix "$folder" --channel conda-forge geckodriver >&2; } ||
    cargo install --locked --debug --root "$folder" geckodriver ||
    fail "could not install geckodriver. See https://github.com/mozilla/geckodriver"
}

need_test_tools() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(+(major * 100 + minor < 2019))' ||
    fail "the tests need Node.js 20.19 or later, and this is $(node --version). See https://nodejs.org"
  need_stopped_service turnserver coturn
  PATH=$PATH:/usr/sbin need_stopped_service nginx nginx
  need_packages "${CHROMIUM:-chromium}" chromium git git vim vim htop htop less less tmux tmux \
    ps procps curl curl openssl openssl sqlite3 sqlite3 pebble pebble ip iproute2 shellcheck shellcheck \
    nano nano fish fish firefox firefox-esr WebKitWebDriver webkit2gtk-driver xvfb-run xvfb xauth xauth \
/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf fonts-noto-color-emoji
  need_geckodriver
  { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 || rustup component add rustfmt clippy
  # npm writes this file at the end of an install.
  [[ end2end/node_modules/.package-lock.json -nt end2end/package-lock.json ]] ||
    (cd end2end && npm ci --no-audit --no-fund >&2)
}
