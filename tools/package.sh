# shellcheck shell=bash
# The packages, made from what is in build/. Sourced by ./dev.

# Those whose code is linked into helio.
LINKED_PACKAGES=(libc6 libstdc++6 libssl-dev libboost1.81-dev libabsl-dev libyaml-dev libnghttp2-dev libminizip-dev
  zlib1g-dev libfmt-dev libspdlog-dev libcli11-dev libprotozero-dev rapidjson-dev libtomlplusplus-dev libsqlite3-dev libzstd-dev)

third_party_notices() {
  local package
  for package in "${LINKED_PACKAGES[@]}"; do
    printf '\n===== %s =====\n\n' "$package" && cat "/usr/share/doc/$package/copyright"
  done
  printf '\n===== the web console =====\n\n' && cat build/web/licenses.txt
}

# pack_deb VERSION ARCHITECTURE
pack_deb() {
  local root=$STAGE/deb
  local shared=$root/usr/share
  cmake --install build --component helio --prefix "$root/usr" --strip >/dev/null
  mkdir -p "$root/DEBIAN" "$shared"/{doc/heliostat,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
  build/bin/helio completion bash >"$shared/bash-completion/completions/helio"
  build/bin/helio completion zsh >"$shared/zsh/vendor-completions/_helio"
  build/bin/helio completion fish >"$shared/fish/vendor_completions.d/helio.fish"
  tar -c --exclude=__pycache__ README.md CHANGELOG.md LICENSE docs examples charts proto | tar -x -C "$shared/doc/heliostat"
  { cat LICENSE && third_party_notices; } >"$shared/doc/heliostat/copyright"
  cat >"$root/DEBIAN/control" <<CONTROL
Package: heliostat
Version: $1
Architecture: $2
Maintainer: The Heliostat project
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Section: admin
Priority: optional
Recommends: ca-certificates, python3, python3-venv, tzdata
Description: control plane for Ray
 Runs one ray.io/v1 manifest on Kubernetes, on this machine or on Akash.
 The program helio is also the kubectl plugin "ray" and the operator.
CONTROL
  chmod -R u=rwX,go=rX "$root"
  dpkg-deb --root-owner-group -Zgzip --build "$root" "dist/heliostat_$1_$2.deb" >/dev/null
}

# pack_archive VERSION ARCHITECTURE: and the Krew manifest that names it.
pack_archive() {
  local root=$STAGE/archive name=heliostat-$1-linux-$2.tar.gz
  mkdir "$root"
  strip -o "$root/helio" build/bin/helio
  # Krew takes no links.
  cp "$root/helio" "$root/kubectl-ray"
  cp LICENSE "$root"
  third_party_notices >"$root/THIRD-PARTY-NOTICES"
  tar -C "$root" --owner=0 --group=0 -czf "dist/$name" helio kubectl-ray LICENSE THIRD-PARTY-NOTICES
  cat >dist/ray.yaml <<YAML
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: ray
spec:
  version: v$1
  shortDescription: Run Ray jobs and clusters, and see why one is stuck
  platforms:
    - selector:
        matchLabels: {os: linux, arch: $2}
      uri: ${RELEASE_URL:+$RELEASE_URL/}$name
      sha256: $(sha256sum "dist/$name" | cut -d' ' -f1)
      bin: kubectl-ray
YAML
}

# pack_all VERSION
pack_all() {
  local architecture
  architecture=$(dpkg --print-architecture)
  STAGE=build/stage
  rm -rf dist "$STAGE" && mkdir dist "$STAGE"
  pack_deb "$1" "$architecture"
  pack_archive "$1" "$architecture"
  cp build/heliostat{,-apiserver}-image.tar dist
  "$DEV_CACHE/helm/bin/helm" package charts/heliostat --version "$1" --app-version "$1" --destination dist >/dev/null
  (cd dist && sha256sum -- * >"../$STAGE/sums" && mv "../$STAGE/sums" SHA256SUMS)
}
