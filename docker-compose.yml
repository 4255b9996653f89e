# Ten Cassandra 5 nodes with one seed, a runner and a proxy. See docs/mpi.md.
name: blindsum

x-node: &node
  image: cassandra:5.0
  # Adds our settings to the image's cassandra.yaml, then starts the node as the image would.
  entrypoint: [bash, /blindsum/start-node.sh]
  environment:
    CASSANDRA_CLUSTER_NAME: blindsum
    CASSANDRA_SEEDS: node1
    CASSANDRA_DC: datacenter1
    CASSANDRA_ENDPOINT_SNITCH: GossipingPropertyFileSnitch
    MAX_HEAP_SIZE: ${BLINDSUM_NODE_HEAP:-1G}
  healthcheck:
    test: [CMD-SHELL, cqlsh -e 'SELECT key FROM system.local' >/dev/null]
    interval: 10s
    timeout: 10s
    retries: 30
    start_period: 2m

x-settings: &settings ./conf/compose:/blindsum:ro

# Cassandra lets one node join at a time, so each waits for the one before it.
services:
  node1:
    <<: *node
    ports: ["127.0.0.1:9042:9042"]
    volumes: [*settings, "node1:/var/lib/cassandra"]
  node2:
    <<: *node
    ports: ["127.0.0.1:9043:9042"]
    volumes: [*settings, "node2:/var/lib/cassandra"]
    depends_on: {node1: {condition: service_healthy}}
  node3:
    <<: *node
    ports: ["127.0.0.1:9044:9042"]
    volumes: [*settings, "node3:/var/lib/cassandra"]
    depends_on: {node2: {condition: service_healthy}}
  node4:
    <<: *node
    ports: ["127.0.0.1:9045:9042"]
    volumes: [*settings, "node4:/var/lib/cassandra"]
    depends_on: {node3: {condition: service_healthy}}
  node5:
    <<: *node
    ports: ["127.0.0.1:9046:9042"]
    volumes: [*settings, "node5:/var/lib/cassandra"]
    depends_on: {node4: {condition: service_healthy}}
  node6:
    <<: *node
    ports: ["127.0.0.1:9047:9042"]
    volumes: [*settings, "node6:/var/lib/cassandra"]
    depends_on: {node5: {condition: service_healthy}}
  node7:
    <<: *node
    ports: ["127.0.0.1:9048:9042"]
    volumes: [*settings, "node7:/var/lib/cassandra"]
    depends_on: {node6: {condition: service_healthy}}
  node8:
    <<: *node
    ports: ["127.0.0.1:9049:9042"]
    volumes: [*settings, "node8:/var/lib/cassandra"]
    depends_on: {node7: {condition: service_healthy}}
  node9:
    <<: *node
    ports: ["127.0.0.1:9050:9042"]
    volumes: [*settings, "node9:/var/lib/cassandra"]
    depends_on: {node8: {condition: service_healthy}}
  node10:
    <<: *node
    ports: ["127.0.0.1:9051:9042"]
    volumes: [*settings, "node10:/var/lib/cassandra"]
    depends_on: {node9: {condition: service_healthy}}

  schema:
    image: cassandra:5.0
    entrypoint: [cqlsh, node1, --request-timeout=60, --file=/blindsum/keyspace.cql]
    volumes: [*settings]
    depends_on: {node10: {condition: service_healthy}}

  # docker compose run --rm runner COMMAND runs ./blindsum COMMAND beside the nodes.
  runner: &runner
    profiles: [runner]
    build: {context: conf/compose, dockerfile: runner.Dockerfile}
    working_dir: /project
    entrypoint: [./blindsum]
    command: [--help]
    shm_size: 1gb
    environment: [BLINDSUM_PASSPHRASE]
    volumes: [".:/project", "runner-home:/root"]
    depends_on: {schema: {condition: service_completed_successfully}}

  # Serves the policy of ./blindsum.conf. Its certificates go in ./tls. See docs/proxy.md.
  proxy:
    <<: *runner
    profiles: [proxy]
    command:
      - proxy
      - --contact=node1:9042
      - --listen=0.0.0.0:9043
      - --advertise=127.0.0.1:9142
      - --status=127.0.0.1:9180
      - --tls-cert=tls/proxy.pem
      - --tls-key=tls/proxy.key
      - --tls-client-ca=tls/ca.pem
    ports: ["127.0.0.1:9142:9043"]
    stop_grace_period: 30s
    healthcheck:
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/9180 && printf 'GET /health HTTP/1.0\r\n\r\n' >&3 && grep -q '200 OK' <&3
      interval: 10s
      start_period: 10m

volumes:
  node1:
  node2:
  node3:
  node4:
  node5:
  node6:
  node7:
  node8:
  node9:
  node10:
  runner-home:
