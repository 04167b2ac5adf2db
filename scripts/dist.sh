#!/usr/bin/env bash
# Builds the release archives and their checksums in dist/.
#
#   PLATFORMS="linux/amd64"  builds only these
#   VERSION=v1.2.0           overrides what git describe says
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo unversioned)}
tags=nodynamic,disable_grpc_modules
export CGO_ENABLED=0
umask 022

fail() { echo "dist.sh: $*" >&2 && exit 1; }

# copy_notices FROM TO copies the licence files that lie directly in FROM.
copy_notices() {
  local file
  while IFS= read -r file; do
    mkdir -p "$2"
    cat "$file" >"$2/${file##*/}" # cp would keep the module cache's read-only mode.
  done < <(find "$1" -maxdepth 1 -type f ! -name '*.go' \( -iname '*licen[cs]e*' -o -iname 'copying*' \
    -o -iname 'copyright*' -o -iname 'notice*' -o -iname 'patents*' \))
}

# copy_licenses TO copies the licences of all that the binary for $GOOS/$GOARCH links.
copy_licenses() {
  local linked module root folder
  linked=$(go list -deps -tags "$tags" \
    -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' ./cmd/img2web)
  while IFS='|' read -r module root folder; do
    # Code that a module took from elsewhere has its licence in a folder above it.
    while copy_notices "$folder" "$1/$module${folder#"$root"}" && [[ $folder != "$root" ]]; do
      folder=${folder%/*}
    done
    [[ -d $1/$module ]] || fail "$module has no licence file"
  done <<<"$linked"

  copy_notices "$(go env GOROOT)" "$1/go"
  [[ -d $1/go ]] || fail "$(go env GOROOT) has no licence file; build with a Go from go.dev"
}

# pack NAME archives the staged folder of that name.
pack() {
  if [[ $GOOS == windows ]]; then
    (cd "$stage" && zip -qrX "$1.zip" "$1")
  else
    COPYFILE_DISABLE=1 tar -C "$stage" --owner=0 --group=0 --numeric-owner -czf "$stage/$1.tar.gz" "$1"
  fi
  rm -r "${stage:?}/$1"
}

[[ $version =~ ^[A-Za-z0-9._+-]+$ ]] || fail "the version \"$version\" cannot be part of a file name; set VERSION"
read -ra platforms <<<"${platforms//,/ }"
for platform in "${platforms[@]}"; do
  grep -qxF "$platform" <<<"$(go tool dist list)" || fail "\"$platform\" is not a platform such as linux/amd64"
  [[ $platform != windows/* ]] || command -v zip >/dev/null || fail "$platform needs the program zip"
done

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

for platform in "${platforms[@]}"; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  name=img2web-$version-$GOOS-$GOARCH
  echo "Building $name" >&2
  mkdir -p "$stage/$name/internal/photo"
  go build -tags "$tags" -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/img2web
  cp -R LICENSE NOTICE README.md docs "$stage/$name/"
  # The embedded decoders' licences, where NOTICE says that they are.
  cp -R internal/photo/licenses "$stage/$name/internal/photo/"
  copy_licenses "$stage/$name/licenses"
  pack "$name"
done

# dist/ changes only once every platform is built, so a failure leaves the last release whole.
sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)
(cd "$stage" && "${sha256[@]}" img2web-* >SHA256SUMS)
mkdir -p dist
rm -f dist/img2web-*.tar.gz dist/img2web-*.zip
mv "$stage"/* dist/
ls dist/*
