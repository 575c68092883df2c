#!/usr/bin/env bash
# Runs a command so that it, and all that it starts, can run arm64 programs through qemu-user.
# The emulator is registered in a user namespace, so nothing changes on the host. That takes Linux 6.7.
set -euo pipefail

if [ "${1:-}" != --registered ]; then
  exec unshare --map-root-user --mount "$0" --registered "$@"
fi
shift
mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
QEMU_LD_PREFIX=$DEV_CACHE/linux-arm64 exec "$@"
