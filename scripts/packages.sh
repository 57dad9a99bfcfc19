# The Debian packages that each job of ./dev needs, and how the missing ones are installed.
# shellcheck shell=bash disable=SC2034 # The lists are read by the script that sources this one.

BUILD_PACKAGES=(
  gcc libc6-dev meson ninja-build pkgconf gettext libglib2.0-dev libxml2-utils desktop-file-utils shared-mime-info
  libarchive-dev libbabeltrace2-dev libdw-dev libiberty-dev libjson-glib-dev libpango1.0-dev libxxhash-dev
  libpcre2-dev libyajl-dev libzstd-dev zlib1g-dev
  libgtk-4-dev libadwaita-1-dev libgtksourceview-5-dev
  # What the app loads as it runs: icons, their SVG loader and a font.
  adwaita-icon-theme librsvg2-common fonts-cantarell
)

DISPLAY_PACKAGES=(xvfb xauth x11-utils xdotool openbox dbus dbus-x11)

TEST_PACKAGES=(
  "${DISPLAY_PACKAGES[@]}" xclip at-spi2-core locales python3 git
  # To check what is exported.
  chromium golang-go graphviz librsvg2-bin poppler-utils
  # To build programs and record them.
  g++ make binutils lld linux-perf valgrind nodejs default-jdk-headless
  # To wrap traces.
  bzip2 xz-utils zip unzip zstd
  # To check what is installed.
  appstream libglib2.0-bin mandoc bash-completion fish zsh
)

CI_PACKAGES=(mold)

SCREENSHOT_PACKAGES=(imagemagick xcompmgr)

FUZZ_PACKAGES=(clang libclang-rt-dev python3 bzip2 xz-utils zstd)

# Older versions spend most of their time in the headers of GLib and GTK.
CLANG_TIDY_VERSION=22
LINT_PACKAGES=(
  clang-format flake8 mypy shellcheck
  "clang-$CLANG_TIDY_VERSION" "clang-tidy-$CLANG_TIDY_VERSION" "libclang-rt-$CLANG_TIDY_VERSION-dev"
)

BENCH_PACKAGES=("${DISPLAY_PACKAGES[@]}" graphviz python3 g++ default-jdk-headless golang-go uftrace valgrind)

DEB_PACKAGES=(build-essential debhelper lintian)

FLATPAK_PACKAGES=(
  flatpak flatpak-builder elfutils ostree jq graphviz
  # To build the libraries of the manifest.
  g++ make autoconf automake libtool libltdl-dev bison flex file mawk bzip2 xz-utils
)

is_debian() {
  [[ -f /etc/debian_version ]] && command -v apt-get >/dev/null
}

list_installed_packages() {
  dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'
}

install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")

  # One unreachable source fails the update, and need not be one that these packages come from.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --no-install-recommends "$@"
}

# require_packages PACKAGE…
require_packages() {
  local installed package missing=()
  if ! is_debian; then
    echo "This needs what Debian calls: $*" >&2
    return
  fi

  installed=$(list_installed_packages)
  for package; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing Debian packages: ${missing[*]}" >&2
  install_packages "${missing[@]}" >&2 || {
    echo "They could not be installed. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  }
}
