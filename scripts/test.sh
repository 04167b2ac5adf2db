#!/usr/bin/env bash
# Runs tests against real services, on a throwaway Cassandra node. With no
# arguments it runs them all; otherwise it passes its arguments to go test.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
. scripts/tools.sh

need gcc curl cassandra cqlsh redis-server nginx docker-compose vips exiftool ffmpeg chromium firefox-esr axe-core weed schemathesis \
  openapi-python-client systemd-analyze oauth2-proxy pillow toot masto restic pebble tsc openapi-typescript

# Its own ports leave a developer's node on the usual ones alone.
state=$(mktemp -d)
node() { STATE=$state CQL_PORT=19042 STORAGE_PORT=17000 JMX_BASE=17198 HEAP=2g THROWAWAY=1 scripts/cassandra/cassandra.sh "$@"; }
trap 'node kill; rm -rf "$state"' EXIT
node start

export IMG2WEB_TEST_SERVICES=1 IMG2WEB_TEST_CASSANDRA=127.0.0.1:19042
[[ -d ../shared/images ]] || echo "../shared/images is absent, so the tests over sample images are skipped." >&2
if (($#)); then
  go test "$@"
else
  # shellcheck source=scripts/quick-compile.sh
  . scripts/quick-compile.sh
  # make lint runs vet.
  run() { go test -vet=off -count=1 -parallel 4 -timeout 45m "$@"; }
  # The race detector cannot see into the binary that e2e starts, and makes the wasm decoders too slow.
  CGO_ENABLED=0 run ./e2e ./internal/photo/... &
  unwatched=$!
  failed=0
  go list ./... | grep -v /e2e$ | { mapfile -t packages && run -race "${packages[@]}"; } || failed=1
  wait "$unwatched" || failed=1
  CGO_ENABLED=0 run -tags noheic -run WithoutItsDecoder ./internal/photo
  exit "$failed"
fi
