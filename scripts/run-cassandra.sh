#!/usr/bin/env bash
# Serves on one local Cassandra node, without Docker, until Ctrl-C. Its arguments
# go to img2web serve. The data stays in the cache folder.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
. scripts/tools.sh
need cassandra

trap 'scripts/cassandra/cassandra.sh stop' EXIT
scripts/cassandra/cassandra.sh start
bin/img2web serve --cassandra "127.0.0.1:${CQL_PORT:-9042}" --migrate --feed-cache on "$@"
