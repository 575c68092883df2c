# shellcheck shell=bash
# The test cluster's container runtime and images, made without Docker or a registry.

# What KubeRay v1.7.0's own suites run on, and the oldest Ray that the manual claims.
KUBERAYS_RAY_VERSION=2.54.0
OLDEST_RAY_VERSION=2.34.0

# Installing containerd could displace the one that Docker uses, so its packages are only unpacked.
unpack_runtime() {
  local package
  apt-get update -qq
  (cd "$DEV_CACHE/runtime" && apt-get download -qq -o APT::Sandbox::User=root "$@")
  for package in "$DEV_CACHE"/runtime/*.deb; do
    dpkg-deb --extract "$package" "$DEV_CACHE/runtime" && rm "$package"
  done
}

# pack_image NAME CONFIG_JSON ROOTFS...: writes an archive that containerd imports, with a layer for each ROOTFS.
pack_image() {
  local work root digest layers='' digests=''
  work=$(mktemp -d)
  for root in "${@:3}"; do
    tar -C "$root" -cf "$work/layer" .
    digest=$(sha256sum "$work/layer" | cut -d' ' -f1)
    mv "$work/layer" "$work/$digest.tar"
    layers+=",\"$digest.tar\"" digests+=",\"sha256:$digest\""
  done
  cat >"$work/config.json" <<JSON
{"architecture":"$(dpkg --print-architecture)","os":"linux","rootfs":{"type":"layers","diff_ids":[${digests#,}]},"config":$2}
JSON
  echo "[{\"Config\":\"config.json\",\"RepoTags\":[\"$1\"],\"Layers\":[${layers#,}]}]" >"$work/manifest.json"
  tar -C "$work" -cf "$IMAGES/${1//[\/:]/_}.tar" .
  rm -rf "$work"
}

new_root() {
  local root
  root=$(mktemp -d) && chmod 755 "$root" && echo "$root"
}

# copy_programs ROOTFS PROGRAM...: with their libraries.
copy_programs() {
  local program
  mkdir -p "$1/bin"
  for program in "${@:2}"; do
    cp "$(PATH=/usr/bin:/bin command -v "$program")" "$1/bin/"
    ldd "$1/bin/$program" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$1"
  done
}

# Like Debian's slim image: a shell and the basic commands, but nothing that speaks HTTP.
slim_layer() {
  local root applet
  root=$(new_root)
  mkdir -p "$root"/{usr/bin,etc,home/ray,tmp} && chmod 1777 "$root/tmp"
  copy_programs "$root" bash timeout sleep
  # What Python's wheels may take for granted.
  cp -L --parents -t "$root" "/lib/$(uname -m)-linux-gnu"/lib{m,dl,rt,pthread,util,resolv,nss_dns,nss_files,gcc_s,stdc++,z}.so.?
  cp /bin/busybox "$root/bin/"
  for applet in $(busybox --list | grep -vxE 'wget|nc|pkill'); do
    [ -e "$root/bin/$applet" ] || ln -s busybox "$root/bin/$applet"
  done
  ln -s /bin/env "$root/usr/bin/env"
  printf 'root:x:0:0::/root:/bin/bash\nray:x:1000:100::/home/ray:/bin/bash\n' >"$root/etc/passwd"
  # Without this file a Ray head asks cloud metadata services where it runs.
  echo '{}' >"$root/home/ray/ray_bootstrap_config.yaml"
  chown -R 1000:100 "$root/home/ray"
  echo "$root"
}

tools_layer() {
  local root
  root=$(new_root) && copy_programs "$root" curl wget pkill && echo "$root"
}

# cached_layer FOLDER: a folder of $DEV_CACHE, at the same path, since its scripts name their interpreter by that.
cached_layer() {
  local root
  root=$(new_root)
  mkdir -p "$root$DEV_CACHE" && cp -a "$DEV_CACHE/$1" "$root$DEV_CACHE/" && echo "$root"
}

# pack_ray_image NAME FOLDER ROOTFS...: like Ray's own images, it runs as uid 1000 with usage statistics on.
pack_ray_image() {
  local ray
  ray=$(cached_layer "$2")
  pack_image "$1" "{\"User\":\"1000\",\"WorkingDir\":\"/home/ray\",
    \"Env\":[\"PATH=$DEV_CACHE/$2/bin:/usr/bin:/bin\",\"HOME=/home/ray\"]}" "${@:3}" "$ray"
  rm -rf "$ray"
}

build_images() {
  local IMAGES=$DEV_CACHE/images slim tools redis
  slim=$(slim_layer) tools=$(tools_layer) redis=$(cached_layer redis)
  pack_image testbed/pause:1 '{"User":"65535","Cmd":["/bin/busybox","sleep","2147483647"]}' "$slim"
  pack_image rancher/curl:latest '{"Env":["PATH=/usr/bin:/bin"]}' "$slim" "$tools"
  pack_image redis:7.4 "{\"Cmd\":[\"redis-server\",\"--protected-mode\",\"no\"],\"WorkingDir\":\"/tmp\",
    \"Env\":[\"PATH=$DEV_CACHE/redis/bin:/usr/bin:/bin\"]}" "$slim" "$redis"
  pack_ray_image "rayproject/ray:$RAY_VERSION" ray "$slim" "$tools"
  pack_ray_image "rayproject/ray:$KUBERAYS_RAY_VERSION" ray-of-kuberay "$slim" "$tools"
  rm -rf "$slim" "$tools" "$redis"
}

# The cluster does not start with these; the tests that need one load it.
build_matrix_images() {
  local IMAGES=$DEV_CACHE/matrix-images slim tools
  slim=$(slim_layer) tools=$(tools_layer)
  pack_ray_image "rayproject/ray:$OLDEST_RAY_VERSION" ray-oldest "$slim" "$tools"
  pack_ray_image testbed/slim-ray:1 ray "$slim"
  rm -rf "$slim" "$tools"
}

# images_recipe FOLDER...
images_recipe() { (cd "$DEV_CACHE" && cat "${@/%//.recipe}" "$HERE/images.sh") | sha256sum; }

need_runtime_and_images() {
  local runtime=(containerd runc containernetworking-plugins)
  need_debian_packages iptables iproute2 conntrack busybox-static curl wget libseccomp2 procps
  need_ray
  # Older versions of Serve fail with protobuf 7.
  need_ray_in ray-of-kuberay "ray[serve]==$KUBERAYS_RAY_VERSION" 'protobuf<7'
  need_conda_packages redis redis-server
  provide runtime "${runtime[*]}" unpack_runtime "${runtime[@]}"
  provide images "$(images_recipe ray ray-of-kuberay)" build_images
}

need_matrix_images() {
  # Its command line fails with a later Click, and it imports pkg_resources.
  need_ray_in ray-oldest "ray[serve]==$OLDEST_RAY_VERSION" 'click<8.2' 'setuptools<80' 'pydantic<2.10' 'fastapi<0.116' 'protobuf<7'
  provide matrix-images "$(images_recipe ray ray-oldest)" build_matrix_images
}
