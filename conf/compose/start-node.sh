#!/usr/bin/env bash
# Starts a node of docker-compose.yml, with node.yaml's keys in place of the image's.
set -euo pipefail

ours=$(dirname "$0")/node.yaml
theirs=${CASSANDRA_CONF:-/etc/cassandra}/cassandra.yaml

while IFS= read -r line; do
  sed -i "/^${line%%:*}:/d" "$theirs"
  printf '\n%s\n' "$line" >>"$theirs"
done < <(grep '^[a-z]' "$ours")
exec docker-entrypoint.sh cassandra -f
