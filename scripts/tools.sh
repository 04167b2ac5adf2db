#!/usr/bin/env bash
# Source this, then call `need TOOL...`: it installs what is missing or, where it
# may not, names the package. All but Debian's packages go in one cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/img2web
tools=$cache/tools
export PATH=$tools/bin:$tools/conda/bin:$tools/node_modules/.bin:$PATH:/usr/sbin
export LIB=$cache/cassandra/lib
export IMG2WEB_TEST_AXE=$tools/node_modules/axe-core/axe.min.js
export IMG2WEB_TEST_MASTO=$tools/node_modules/masto
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

have() { command -v "$1" >/dev/null; }

debian() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo -n)
  if ! have apt-get || ! "${sudo[@]}" true 2>/dev/null; then
    echo "Install these Debian packages, or their like, and run this again: $*" >&2
    return 1
  fi
  [[ ${apt_updated:-} ]] || "${sudo[@]}" apt-get update -qq
  apt_updated=1
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

conda_forge() {
  if ! have micromamba; then
    echo "Install micromamba, or else $1 (a conda-forge package), and run this again." >&2
    return 1
  fi
  local verb=install
  [[ -d $tools/conda/conda-meta ]] || verb=create
  micromamba "$verb" -y -q -p "$tools/conda" -c conda-forge "$1"
}

pypi() {
  python3 -c 'import ensurepip' 2>/dev/null || debian python3-venv
  python3 -m venv "$tools/venv-$1"
  "$tools/venv-$1/bin/pip" install -q --disable-pip-version-check "${@:2}"
  mkdir -p "$tools/bin"
  ln -sf "$tools/venv-$1/bin/$1" "$tools/bin/"
}

npm_package() {
  have npm || debian npm
  npm install --silent --prefix "$tools" "$@"
}

has_java_17() { java -version 2>&1 | grep -q 'version "17\.'; }

need() {
  local tool
  for tool; do
    case $tool in
      cassandra)
        has_java_17 || debian openjdk-17-jre-headless
        has_java_17 || { echo "Cassandra 5.0 needs Java 17 first on PATH." >&2 && return 1; }
        if [[ ! -f $LIB/.fetched ]]; then
          have mvn || debian maven
          "$scripts/cassandra/cassandra.sh" fetch
          touch "$LIB/.fetched"
        fi ;;
      pillow) /usr/bin/python3 -c 'import PIL' 2>/dev/null || debian python3-pil ;;
      axe-core) [[ -f $IMG2WEB_TEST_AXE ]] || npm_package axe-core@4 ;;
      masto) [[ -d $IMG2WEB_TEST_MASTO ]] || npm_package masto@7.12 @types/node@20 ;;
      *) have "$tool" || install_tool "$tool" ;;
    esac
  done
}

install_tool() {
  echo "Installing $1" >&2
  case $1 in
    nginx) debian nginx-light ;;
    vips)
      debian libvips-tools libde265-0
      # Newer releases let vips read HEIC only with this package.
      if apt-cache show libheif-plugin-libde265 2>/dev/null | grep -q ^Package; then debian libheif-plugin-libde265; fi ;;
    ip) debian iproute2 ;;
    exiftool) debian libimage-exiftool-perl ;;
    weed) conda_forge seaweedfs ;;
    docker-compose | golangci-lint | oauth2-proxy) conda_forge "$1" ;;
    tsc) npm_package typescript@5 ;;
    openapi-typescript) npm_package openapi-typescript@7 openapi-fetch@0 typescript@5 ;;
    cqlsh) pypi cqlsh 'cqlsh==6.*' ;;
    schemathesis) pypi schemathesis 'schemathesis==4.*' ;;
    openapi-python-client) pypi openapi-python-client 'openapi-python-client==0.29.*' ;;
    toot) pypi toot 'toot==0.52.*' 'Mastodon.py==2.4.*' ;;
    systemd-analyze) debian systemd ;;
    *) debian "$1" ;;
  esac
}
