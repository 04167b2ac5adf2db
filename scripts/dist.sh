#!/usr/bin/env bash
# Builds the release archives and their checksums in dist/.
#
#   PLATFORMS="linux/amd64"  builds only these
#   VERSION=v1.2.0           overrides what git describe says
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo unversioned)}
# The tag makes a static binary, which runs on any Linux.
export CGO_ENABLED=0 GOFLAGS=-tags=nodynamic
umask 022

fail() { echo "dist.sh: $*" >&2 && exit 1; }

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
  mkdir -p "$stage/$name"
  go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/img2web
  cp -R README.md CHANGELOG.md docs deploy "$stage/$name/"
  scripts/licenses.sh "$stage/$name"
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
