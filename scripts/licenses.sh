#!/usr/bin/env bash
# Copies into a folder the licence files that must travel with a binary: those
# of all that is linked for the platform and tags in Go's environment.
#
#   licenses.sh FOLDER
set -euo pipefail
mkdir -p "$1"
to=$(cd "$1" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() { echo "licenses.sh: $*" >&2 && exit 1; }

# copy_notices FROM TO copies the licence files that lie directly in FROM.
copy_notices() {
  local file
  while IFS= read -r file; do
    mkdir -p "$2"
    cat "$file" >"$2/${file##*/}" # cp would keep the module cache's read-only mode.
  done < <(find "$1" -maxdepth 1 -type f ! -name '*.go' \( -iname '*licen[cs]e*' -o -iname 'copying*' \
    -o -iname 'copyright*' -o -iname 'notice*' -o -iname 'patents*' \))
}

cp LICENSE NOTICE "$to/"
# The embedded decoders' licences, where NOTICE says that they are.
mkdir -p "$to/internal/photo"
cp -R internal/photo/licenses "$to/internal/photo/"

linked=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' ./cmd/img2web)
while IFS='|' read -r module root folder; do
  # Code that a module took from elsewhere has its licence in a folder above it.
  while copy_notices "$folder" "$to/licenses/$module${folder#"$root"}" && [[ $folder != "$root" ]]; do
    folder=${folder%/*}
  done
  [[ -d $to/licenses/$module ]] || fail "$module has no licence file"
done <<<"$linked"

copy_notices "$(go env GOROOT)" "$to/licenses/go"
[[ -d $to/licenses/go ]] || fail "$(go env GOROOT) has no licence file; build with a Go from go.dev"
