#!/usr/bin/env bash
# Runs deploy/nginx.conf in the foreground, without Docker.
#
#   nginx.sh DIR LISTEN INSTANCE1 INSTANCE2
set -euo pipefail
dir=$1 listen=$2 first=$3 second=$4

sed -e "s|/tmp/|$dir/|; s|listen 8080|listen $listen|; s|img2web-1:8080|$first|; s|img2web-2:8080|$second|" \
  "$(dirname "$0")/../deploy/nginx.conf" >"$dir/nginx.conf"
settings='daemon off;'
# Started by root, the workers would become a user who cannot write to DIR.
((EUID != 0)) || settings+=' user root;'
exec nginx -e stderr -p "$dir" -c "$dir/nginx.conf" -g "$settings"
