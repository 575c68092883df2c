# shellcheck shell=bash
# What building and testing need, and how to get it. Sourced by ./dev and the test cluster.
# Debian packages go through apt; everything else lands under $DEV_CACHE.

REPOSITORY=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export DEV_CACHE=${DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/heliostat-dev}
RAY_VERSION=2.54.0
KUBERNETES_VERSION=1.34.3

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2 && exit 1; }
is_root() { [ "$(id -u)" = 0 ]; }

need_debian_packages() {
  local package missing=() sudo=()
  for package in "$@"; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! is_root; then
    command -v sudo >/dev/null || die "packages are missing; as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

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

need_build_tools() {
  need_debian_packages g++ cmake ninja-build ccache mold ca-certificates python3 python3-venv \
    libboost1.81-dev libboost-json1.81-dev libboost-url1.81-dev libssl-dev libyaml-dev libcli11-dev \
    libfmt-dev libspdlog-dev libminizip-dev libnghttp2-dev libprotozero-dev zlib1g-dev libabsl-dev tzdata \
    libgrpc++-dev libprotobuf-dev libprotoc-dev protobuf-compiler pkgconf \
    libgtest-dev libgmock-dev librapidcheck-dev
}

create_python_tools() {
  /usr/bin/python3 -m venv "$DEV_CACHE/python"
  "$DEV_CACHE/python/bin/pip" install -q --disable-pip-version-check -r "$REPOSITORY/tools/requirements.txt"
}

need_python_tools() {
  need_debian_packages python3 python3-venv ca-certificates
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

need_helm() { need_conda_packages helm kubernetes-helm; }

need_grpcurl() { need_conda_packages grpcurl grpcurl; }

install_akash_validator() {
  PATH=$DEV_CACHE/node/bin:$PATH npm install --silent --ignore-scripts --no-audit --no-fund \
    --prefix "$DEV_CACHE/akash" "$1"
}

# The SDL parser of Akash's web console.
need_akash_validator() {
  local package=@akashnetwork/chain-sdk@1.0.0-alpha.45
  need_conda_packages node nodejs=22
  provide akash "$package" install_akash_validator "$package"
}

need_ray() {
  need_conda_packages ray "ray-default=$RAY_VERSION" python=3.11 fastapi uvicorn watchfiles jinja2
}

# Wheels with which the tests watch `helio run` install Ray while it has no network.
need_ray_wheels() {
  need_python_tools
  provide wheels "$RAY_VERSION" "$DEV_CACHE/python/bin/pip" download -q --disable-pip-version-check \
    --dest "$DEV_CACHE/wheels" "ray[default]==$RAY_VERSION"
}

need_linters() {
  need_debian_packages git clang-format-22 clang-tidy-22 shellcheck
  need_python_tools
}
