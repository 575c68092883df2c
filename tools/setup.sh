# shellcheck shell=bash
# What building and testing need, and how to get it. Sourced by ./dev and the test cluster.
# System packages go through apt or Homebrew; everything else lands under $DEV_CACHE.

REPOSITORY=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export DEV_CACHE=${DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/heliostat-dev}
RAY_VERSION=2.61.0
KUBERNETES_VERSION=1.34.3
ZIG=ziglang==0.15.2
OLDEST_KUBERNETES_VERSION=1.29.4
# The commit that upgrades are tested from.
LAST_RELEASE=ee7254e

# shellcheck source=tools/system_packages.sh
source "$REPOSITORY/tools/system_packages.sh"

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2 && exit 1; }
is_root() { [ "$(id -u)" = 0 ]; }

# provide NAME RECIPE COMMAND...: fills $DEV_CACHE/NAME by running COMMAND, unless the same RECIPE
# already did. An interrupted run leaves no stamp and is redone.
provide() {
  local folder=$DEV_CACHE/$1 recipe=$2
  [ "$(cat "$folder/.recipe" 2>/dev/null)" != "$recipe" ] || return 0
  say "Setting up $folder"
  rm -rf "$folder" && mkdir -p "$folder"
  "${@:3}"
  printf '%s' "$recipe" >"$folder/.recipe"
}

create_python_tools() {
  "$(system_python)" -m venv "$DEV_CACHE/python"
  "$DEV_CACHE/python/bin/pip" install -q --disable-pip-version-check -r "$REPOSITORY/tools/requirements.txt"
}

need_python_tools() {
  need_python
  provide python "$(cat "$REPOSITORY/tools/requirements.txt")" create_python_tools
}

need_conda_packages() {
  need_python_tools
  provide "$1" "${*:2}" "$DEV_CACHE/python/bin/python" "$REPOSITORY/tools/conda_install.py" "$DEV_CACHE/$1" "${@:2}"
}

need_kubernetes() {
  need_debian_packages openssl
  need_conda_packages kubernetes \
    "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" etcd coredns
}

need_oldest_kubernetes() { need_conda_packages kubernetes-oldest "kubernetes-server=$OLDEST_KUBERNETES_VERSION"; }

need_object_store() { need_conda_packages seaweedfs seaweedfs; }

need_traefik() { need_conda_packages traefik traefik; }

need_actionlint() { need_conda_packages actionlint actionlint; }

need_helm() { need_conda_packages helm kubernetes-helm; }

need_grpcurl() { need_conda_packages grpcurl grpcurl; }

need_node() {
  need_conda_packages node nodejs=22
  export PATH=$DEV_CACHE/node/bin:$PATH
}

install_akash_validator() {
  npm install --silent --ignore-scripts --no-audit --no-fund \
    --prefix "$DEV_CACHE/akash" "$1"
}

# The SDL parser of Akash's web console.
need_akash_validator() {
  local package=@akashnetwork/chain-sdk@1.0.0-alpha.45
  need_node
  provide akash "$package" install_akash_validator "$package"
}

# install_ray FOLDER REQUIREMENT...: conda-forge's Python can be copied into an image, and Debian's cannot.
install_ray() {
  "$DEV_CACHE/python/bin/python" "$REPOSITORY/tools/conda_install.py" "$1" python=3.11 pip
  "$1/bin/python" -m pip install -q --disable-pip-version-check --root-user-action=ignore "${@:2}"
}

# need_ray_in FOLDER REQUIREMENT...
need_ray_in() {
  need_python_tools
  provide "$1" "${*:2}" install_ray "$DEV_CACHE/$1" "${@:2}"
}

need_ray() { need_ray_in ray "ray[serve,data]==$RAY_VERSION"; }

build_last_release() {
  local source=$DEV_CACHE/last-release/source
  mkdir "$source" && git -C "$REPOSITORY" archive "$LAST_RELEASE" | tar -xC "$source"
  (cd "$source" && cmake --preset default >/dev/null && CCACHE_BASEDIR=$PWD cmake --build --preset default --target helio)
  mv "$source/build/bin/helio" "$DEV_CACHE/last-release/" && rm -rf "$source"
}

need_last_release() {
  need_build_tools
  provide last-release "$LAST_RELEASE" build_last_release
}

# Wheels with which the tests watch `helio run` install Ray while it has no network.
need_ray_wheels() {
  need_python_tools
  provide wheels "$RAY_VERSION" "$DEV_CACHE/python/bin/pip" download -q --disable-pip-version-check \
    --dest "$DEV_CACHE/wheels" "ray[default]==$RAY_VERSION"
}

# What the tutorial's project needs, since its test has no network.
need_tutorial_wheels() {
  local requirements=$REPOSITORY/examples/reviews/requirements.txt
  need_python_tools
  provide tutorial-wheels "$(cat "$requirements")" "$DEV_CACHE/python/bin/pip" download -q --disable-pip-version-check \
    --dest "$DEV_CACHE/tutorial-wheels" -r "$requirements"
}

need_linters() {
  need_debian_packages git clang-format-22 clang-tidy-22 shellcheck
  need_actionlint
}

# Zig's C++ compiler comes with the headers and library stubs of macOS.
need_macos_headers() {
  # Homebrew has much newer versions of these than Debian.
  need_conda_packages current-libraries libboost-headers=1.90 fmt=12 spdlog=1.17 cli11 libabseil
  provide zig "$ZIG" "$DEV_CACHE/python/bin/pip" install -q --disable-pip-version-check --target "$DEV_CACHE/zig" "$ZIG"
}

# Debian's arm64 libraries, unpacked but not installed.
need_arm64_libraries() {
  local packages
  read -ra packages <<<"$(debian_libraries) ${API_SERVER_LIBRARIES[*]} ${TEST_LIBRARIES[*]} libstdc++-$(g++ -dumpversion)-dev"
  need_debian_packages g++-aarch64-linux-gnu
  provide linux-arm64 "${packages[*]} $(dpkg-query -W "${packages[@]}")" unpack_sysroot "$DEV_CACHE/linux-arm64" arm64 "${packages[@]}"
}
