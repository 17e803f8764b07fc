#!/bin/sh
# Usage: as-owner.sh FILE COMMAND...
# Starts as root only to become the host user who owns FILE, so that whatever their uid, the results are theirs.
set -eu
uid=$(stat -c %u "$1") gid=$(stat -c %g "$1")
shift
umask 022
mkdir -p /results/latest
chown -hR "$uid:$gid" /results/latest
if [ "$uid" = 0 ]; then
  # Under rootless Docker the host user appears as root, and can replace another uid's files only in open folders.
  uid=$(id -u node) gid=$(id -g node)
  umask 000
  chmod -R a+rwX /results/latest
elif [ "$(stat -c %u /results)" = 0 ]; then
  # Docker creates a missing folder as root.
  chown "$uid:$gid" /results
fi
HOME=/tmp exec setpriv --reuid "$uid" --regid "$gid" --clear-groups "$@"
