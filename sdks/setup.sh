#!/bin/sh
# Installs one pinned SDK into sdks/.built/NAME. It is quick when that is already up to date.
set -eu
cd "$(dirname "$0")"
target="$PWD/.built/${1:-}"
# Neither a go.work above the clone nor its git state, which git hides from all but the owner, is part of the build.
export GOWORK=off

case "${1:-}" in
  python-1 | python-2)
    pins="python/requirements-${1#python-}.txt"
    cmp -s "$pins" "$target/installed.txt" && "$target/bin/python" -c '' && exit
    python3 -m venv --clear "$target"
    "$target/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$pins"
    cp "$pins" "$target/installed.txt"
    ;;
  go-1.6) go -C go build -buildvcs=false -modfile=go-1.6.mod -tags=legacy -o "$target/" ./... ;;
  go-1.9) go -C go build -buildvcs=false -o "$target/" ./... ;;
  *)
    echo "Usage: sh sdks/setup.sh python-1 | python-2 | go-1.6 | go-1.9" >&2
    exit 2
    ;;
esac
