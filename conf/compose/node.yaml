# The lines of cassandra.yaml that the nodes of docker-compose.yml change. One line to a key.
user_defined_functions_enabled: true
# A write is on disk before it is acknowledged, so that a killed node forgets none.
commitlog_sync: batch
commitlog_sync_period: 0ms
