#!/bin/sh
# Installs one pinned SDK into sdks/.built/NAME. It is quick when that is already up to date.
set -eu
cd "$(dirname "$0")"
target="$PWD/.built/${1:-}"

case "${1:-}" in
  python-1 | python-2)
    pins="python/requirements-${1#python-}.txt"
    cmp -s "$pins" "$target/installed.txt" && "$target/bin/python" -c '' && exit
    python3 -m venv --clear "$target"
    "$target/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$pins"
    cp "$pins" "$target/installed.txt"
    ;;
  go-1.6) go -C go build -modfile=go-1.6.mod -tags=legacy -o "$target/" ./... ;;
  go-1.9) go -C go build -o "$target/" ./... ;;
  *)
    echo "Usage: sh sdks/setup.sh python-1 | python-2 | go-1.6 | go-1.9" >&2
    exit 2
    ;;
esac
