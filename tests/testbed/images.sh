# shellcheck shell=bash
# The test cluster's container runtime and images, made without Docker or a registry.

# Installing containerd could displace the one that Docker uses, so its packages are only unpacked.
unpack_runtime() {
  local package
  apt-get update -qq
  (cd "$DEV_CACHE/runtime" && apt-get download -qq -o APT::Sandbox::User=root "$@")
  for package in "$DEV_CACHE"/runtime/*.deb; do
    dpkg-deb --extract "$package" "$DEV_CACHE/runtime" && rm "$package"
  done
}

# pack_image ROOTFS NAME COMMAND_JSON: writes a one-layer archive that containerd imports.
pack_image() {
  local work digest
  work=$(mktemp -d)
  tar -C "$1" -cf "$work/layer.tar" .
  digest=$(sha256sum "$work/layer.tar" | cut -d' ' -f1)
  cat >"$work/config.json" <<JSON
{"architecture":"$(dpkg --print-architecture)","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:$digest"]},
 "config":{"Cmd":$3,"WorkingDir":"/home/ray",
           "Env":["PATH=$DEV_CACHE/ray/bin:/usr/bin:/bin","HOME=/home/ray","RAY_USAGE_STATS_ENABLED=0"]}}
JSON
  echo "[{\"Config\":\"config.json\",\"RepoTags\":[\"$2\"],\"Layers\":[\"layer.tar\"]}]" >"$work/manifest.json"
  tar -C "$work" -cf "$DEV_CACHE/images/${2//[\/:]/_}.tar" .
  rm -rf "$work"
}

# build_redis_image BASE_ROOTFS
build_redis_image() {
  local root
  root=$(mktemp -d) && cp -a "$1/." "$root"
  mkdir -p "$root$DEV_CACHE/redis" && cp -a "$DEV_CACHE"/redis/{bin,lib} "$root$DEV_CACHE/redis"
  ln -s "$DEV_CACHE"/redis/bin/redis-{server,cli} "$root/usr/bin/"
  pack_image "$root" redis:7.4 '["redis-server","--protected-mode","no"]'
  rm -rf "$root"
}

build_images() {
  local root program applet
  root=$(mktemp -d) && chmod 755 "$root"
  mkdir -p "$root"/{bin,usr/bin,etc,home/ray,tmp} && chmod 1777 "$root/tmp" "$root/home/ray"
  cp /bin/busybox "$root/bin/"
  pack_image "$root" testbed/pause:1 '["/bin/busybox","sleep","2147483647"]'

  for program in bash curl wget pkill timeout sleep; do
    cp "$(PATH=/usr/bin:/bin command -v $program)" "$root/bin/"
    ldd "$root/bin/$program" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root"
  done
  cp -L --parents -t "$root" "/lib/$(uname -m)-linux-gnu"/lib{m,dl,rt,pthread,util,resolv,nss_dns,nss_files}.so.*
  for applet in $(busybox --list); do [ -e "$root/bin/$applet" ] || ln -s busybox "$root/bin/$applet"; done
  ln -s /bin/env "$root/usr/bin/env"
  printf 'root:x:0:0::/home/ray:/bin/bash\nray:x:1000:100::/home/ray:/bin/bash\n' >"$root/etc/passwd"
  pack_image "$root" rancher/curl:latest null
  build_redis_image "$root"
  # Without this file a Ray head asks cloud metadata services where it runs, even with usage stats off.
  echo '{}' >"$root/home/ray/ray_bootstrap_config.yaml"
  # conda-forge's package has Serve, but not its command.
  printf '#!/usr/bin/env python\nfrom ray.serve.scripts import cli\ncli()\n' >"$root/usr/bin/serve"
  chmod +x "$root/usr/bin/serve"
  # Some packages ship files that are not valid Python; the rest still compile.
  "$DEV_CACHE/ray/bin/python" -m compileall -q -j0 "$DEV_CACHE/ray/lib/python3.11" &>/dev/null || true
  mkdir -p "$root$DEV_CACHE" && cp -a "$DEV_CACHE/ray" "$root$DEV_CACHE/"
  pack_image "$root" "rayproject/ray:$RAY_VERSION" null
  rm -rf "$root"
}

need_runtime_and_images() {
  local runtime=(containerd runc containernetworking-plugins)
  need_debian_packages iptables iproute2 conntrack busybox-static curl wget libseccomp2 procps
  need_ray
  need_conda_packages redis redis-server
  provide runtime "${runtime[*]}" unpack_runtime "${runtime[@]}"
  provide images "$(cat "$DEV_CACHE/ray/.recipe" "${BASH_SOURCE[0]}" | sha256sum)" build_images
}
