# shellcheck shell=bash
# What comes from the system's package manager. Sourced by setup.sh.

PYTHON_PACKAGES=(python3 python3-venv ca-certificates)
API_SERVER_LIBRARIES=(libgrpc++-dev libprotobuf-dev libprotoc-dev)
TEST_LIBRARIES=(libgtest-dev libgmock-dev librapidcheck-dev)
BUILD_PACKAGES=(ccache mold tzdata protobuf-compiler "${API_SERVER_LIBRARIES[@]}" "${TEST_LIBRARIES[@]}")
# The newest that Ray has wheels for.
HOMEBREW_PYTHON=3.14

os_release() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'; }

# Prints debian, macos or other. Ubuntu counts as Debian, and releases without Boost 1.81 count as other.
system_kind() {
  [ "$(uname)" != Darwin ] || { echo macos && return; }
  case "$(os_release UBUNTU_CODENAME) $(os_release VERSION_CODENAME)" in
    *buster* | *bullseye* | *bionic* | *focal* | *jammy*) echo other ;;
    *) if command -v apt-get >/dev/null; then echo debian; else echo other; fi ;;
  esac
}

is_debian() { [ "$(system_kind)" = debian ]; }

library_column() { awk -v column="$1" '/^[a-z]/ && $column != "-" { printf "%s ", $column }' "$REPOSITORY/cmake/libraries.txt"; }

debian_libraries() {
  local boost=
  [ "$(os_release VERSION_CODENAME)" != bookworm ] || boost=1.81
  library_column 4 | sed -E "s/(libboost-[a-z]+)-dev/\1$boost-dev/g"
}

refuse_this_system() {
  die "this command needs Debian 12 or Ubuntu 24.04, or later, since it uses apt and dpkg. Run it in a container or a
virtual machine with one of those. ./dev demo and ./dev build work on other systems too."
}

need_debian_packages() {
  local package missing=() sudo=()
  is_debian || refuse_this_system
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) = installed\ * ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! is_root; then
    sudo=(sudo)
    { command -v sudo >/dev/null && sudo true; } ||
      die "packages are missing. As root, run: apt-get update && apt-get install --no-install-recommends ${missing[*]}"
  fi
  say "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_formulae() {
  command -v brew >/dev/null || die "this command needs Homebrew (https://brew.sh), with which it installs: $*"
  brew list --versions "$@" >/dev/null || brew install "$@"
}

# is_at_least VERSION PROGRAM
is_at_least() {
  local found
  found=$("$2" --version 2>/dev/null | grep -oEm1 '[0-9]+\.[0-9]+' | head -1)
  [ -n "$found" ] && printf '%s\n' "$1" "$found" | sort -CV
}

need_programs() {
  local missing=()
  command -v "${CXX:-c++}" >/dev/null || missing+=("GCC 12 or later, for C++;")
  is_at_least 3.25 cmake || missing+=("CMake 3.25 or later;")
  is_at_least 1.10 ninja || missing+=("Ninja 1.10 or later;")
  command -v python3 >/dev/null || missing+=("Python 3.10 to 3.14, with venv;")
  [ ${#missing[@]} = 0 ] || die "this system lacks: ${missing[*]}
The build also needs pkg-config, and the development packages of: $(library_column 1)
Boost must be 1.81 or later, and OpenSSL 3."
}

# The compiler, Python, and the libraries of helio. On Debian it installs the arguments too.
# shellcheck disable=SC2046
need_compiler() {
  case $(system_kind) in
    debian) need_debian_packages g++ cmake ninja-build pkgconf "${PYTHON_PACKAGES[@]}" $(debian_libraries) "$@" ;;
    macos) need_formulae cmake ninja pkgconf "python@$HOMEBREW_PYTHON" $(library_column 5) ;;
    # CMake names the libraries that are missing.
    other) need_programs ;;
  esac
}

# need_build_tools [PACKAGE...]: in one call, so that a user without sudo is given one command.
# shellcheck disable=SC2120
need_build_tools() {
  local more=()
  # Names such as US/Eastern moved to a package of their own.
  [ "$(os_release VERSION_CODENAME)" = bookworm ] || more+=(tzdata-legacy)
  # The static libcrypto of later Ubuntus calls this library, but its package does not depend on it.
  [[ $(os_release UBUNTU_CODENAME) =~ ^(noble)?$ ]] || more+=(libjitterentropy3-dev)
  need_compiler "${BUILD_PACKAGES[@]}" ${more[@]+"${more[@]}"} "$@"
}

need_python() { if is_debian; then need_debian_packages "${PYTHON_PACKAGES[@]}"; else need_compiler; fi; }

system_python() {
  case $(system_kind) in
    debian) echo /usr/bin/python3 ;;
    macos) command -v "python$HOMEBREW_PYTHON" ;;
    other) command -v python3 ;;
  esac
}

# unpack_sysroot FOLDER ARCHITECTURE PACKAGE...: with all that they depend on, from this machine's apt sources.
# The folder gets dpkg's records too, so that dpkg-query can tell which package a file came from.
unpack_sysroot() {
  local root=$1 deb name link
  local apt=(apt-get -qq -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "Dir::State=$root/apt" -o "Dir::Cache=$root/apt"
    -o "Dir::State::status=$root/var/lib/dpkg/status" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  mkdir -p "$root"/{apt/lists/partial,apt/archives/partial,var/lib/dpkg/info,usr/lib}
  ln -s usr/lib "$root/lib"
  touch "$root/var/lib/dpkg/status"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "${@:3}"
  for deb in "$root"/apt/archives/*.deb; do
    name=$(dpkg-deb --field "$deb" Package)
    dpkg-deb --fsys-tarfile "$deb" | tar -xv --keep-directory-symlink -C "$root" | sed 's/^\.//; s|/$||; /^$/d' >"$root/var/lib/dpkg/info/$name.list"
    { dpkg-deb --field "$deb" Package Version Source Architecture Maintainer Description && printf 'Status: install ok installed\n\n'; } \
      >>"$root/var/lib/dpkg/status"
  done
  rm -r "$root/apt"
  find "$root/usr/lib" -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
}
