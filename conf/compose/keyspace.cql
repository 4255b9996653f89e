CREATE KEYSPACE IF NOT EXISTS blindsum
  WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
