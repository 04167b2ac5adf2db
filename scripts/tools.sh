#!/usr/bin/env bash
# Source this, then call `need TOOL...`: it installs what is missing or, where it
# may not, names the package. All but Debian's packages go in one cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/img2web
tools=$cache/tools
export PATH=$tools/bin:$tools/conda/bin:$tools/node_modules/.bin:$PATH:/usr/sbin
export LIB=$cache/cassandra/lib
export IMG2WEB_TEST_AXE=$tools/node_modules/axe-core/axe.min.js
export IMG2WEB_TEST_MASTO=$tools/node_modules/masto
export IMG2WEB_TEST_FEDIFY=$tools/fedify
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

# Debian 12 has snac only among its backports. It is unpacked from there, with the system's own sources left as they are.
snac_package() {
  if apt-cache show snac2 2>/dev/null | grep -q ^Package; then
    debian snac2
    return
  fi
  debian libcurl4
  local mirror release apt=$tools/apt
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt fills it in.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" 'Origin: Debian' | sed -n 1p)
  mkdir -p "$apt/lists/partial" "$tools/bin"
  echo "deb $mirror $release-backports main" >"$apt/sources.list"
  local own=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
  (cd "$apt" && apt-get "${own[@]}" update && apt-get "${own[@]}" download snac2 && dpkg -x snac2_*.deb . && cp usr/bin/snac "$tools/bin/")
}

# Fedify needs Node 22, which gets a folder of its own so that the other tools keep the system's.
fedify_package() {
  have micromamba || { echo "Install micromamba, and run this again." >&2 && return 1; }
  micromamba create -y -q -p "$IMG2WEB_TEST_FEDIFY/node" -c conda-forge 'nodejs=22'
  PATH=$IMG2WEB_TEST_FEDIFY/node/bin:$PATH npm install --silent --prefix "$IMG2WEB_TEST_FEDIFY" @fedify/fedify@2.4 @fedify/vocab@2.4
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
      fedify) [[ -d $IMG2WEB_TEST_FEDIFY/node_modules/@fedify/vocab ]] || fedify_package ;;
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
    snac) snac_package ;;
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
