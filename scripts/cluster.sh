#!/usr/bin/env bash
# Runs what docker-compose.yml describes as local processes, until Ctrl-C: nginx
# on 127.0.0.1:8080, two instances, Redis and three Cassandra nodes. Its
# arguments go to both instances. Data and logs stay in the cache folder.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
. scripts/tools.sh
need cassandra redis-server nginx

state=$cache/cluster
mkdir -p "$state"
nodes() { STATE=$state NODES=3 CQL_PORT=9142 STORAGE_PORT=7100 JMX_BASE=7298 scripts/cassandra/cassandra.sh "$@"; }
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; nodes stop' EXIT
background() {
  "${@:2}" >>"$state/$1.log" 2>&1 &
  started+=($!)
}

nodes start
export IMG2WEB_CASSANDRA=127.0.0.1:9142,127.0.0.2:9142,127.0.0.3:9142
bin/img2web migrate --replication-factor 3
background redis redis-server --bind 127.0.0.1 --port 6479 --save '' --dir "$state"
for n in 1 2; do
  background "img2web-$n" bin/img2web serve --listen "127.0.0.1:808$n" --metrics-listen "127.0.0.1:909$n" \
    --redis redis://127.0.0.1:6479 --trusted-proxy 127.0.0.1 "$@"
done
background nginx scripts/nginx.sh "$state" 127.0.0.1:8080 127.0.0.1:8081 127.0.0.1:8082

for address in 8081 8082 8080; do
  for tries in $(seq 50 -1 0); do
    bin/img2web healthcheck --listen "$address" >/dev/null 2>&1 && break
    ((tries)) || { echo "Port $address did not come up; the logs are in $state." >&2 && exit 1; }
    sleep 0.2
  done
done
echo "The cluster is serving at http://127.0.0.1:8080. Its logs are in $state. Ctrl-C stops it."
wait
