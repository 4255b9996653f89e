"""Runs statements with the Python driver and prints what they give: client.py PORT KEYSPACE."""

import sys
import uuid
from datetime import datetime
from decimal import Decimal

from cassandra import AlreadyExists, ConsistencyLevel, InvalidRequest
from cassandra.cluster import Cluster
from cassandra.concurrent import execute_concurrent_with_args
from cassandra.query import UNSET_VALUE, BatchStatement, SimpleStatement

port, keyspace = int(sys.argv[1]), sys.argv[2]
with Cluster(["127.0.0.1"], port=port, compression="lz4") as cluster:
    session = cluster.connect(keyspace)

    def show(statement, values=None):
        for row in session.execute(statement, values):
            print(tuple(row))

    insert = session.prepare(
        "INSERT INTO staff (dept, id, name, salary, rate, level, hired, badge, active, skills,"
        " scores, home) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    )
    rows = [
        (
            "ops", i, f"Secret-Zoë-{i}", 1000 * i, Decimal(i) / 4, i, datetime(2020, 1, 1 + i),
            uuid.UUID(int=i), i % 2 == 0, ["a", f"s{i}"], {"q": i}, (f"Secret-Street-{i}", i),
        )
        for i in range(25)
    ]
    execute_concurrent_with_args(session, insert, rows)
    session.execute(insert, ("ops", 3, None) + (UNSET_VALUE,) * 9)
    session.execute("UPDATE staff SET name = %s WHERE dept = 'ops' AND id = 4", ["Secret-O'Neil"])

    batch = BatchStatement(consistency_level=ConsistencyLevel.QUORUM)
    batch.add(session.prepare("INSERT INTO logins (email, visits) VALUES (?, ?)"), ("Secret-a@x", 7))
    batch.add("INSERT INTO logins (email, visits) VALUES ('Secret-b@x', 8)")
    session.execute(batch)

    show(SimpleStatement("SELECT * FROM staff WHERE dept = 'ops'", fetch_size=7))
    show("SELECT sum(salary), avg(rate), max(hired), count(name) FROM staff")
    show(session.prepare("SELECT id FROM staff WHERE salary > :least ALLOW FILTERING"), {"least": 21000})
    show(session.prepare("SELECT * FROM logins WHERE email = ?"), ["Secret-a@x"])
    show("UPDATE logins SET visits = 9 WHERE email = 'Secret-b@x' IF visits = 1")
    show("SELECT JSON name, home FROM staff WHERE dept = 'ops' AND id = 4")

    traced = session.execute("SELECT name FROM staff WHERE dept = 'ops' AND id = 1", trace=True)
    print("traced", traced.get_query_trace(max_wait_sec=60).duration is not None)
    for wrong in ("SELECT missing FROM staff", "CREATE TABLE logins (email text PRIMARY KEY, visits int)"):
        try:
            session.execute(wrong)
        except (InvalidRequest, AlreadyExists) as error:
            print(type(error).__name__)

    print(cluster.metadata.keyspaces[keyspace].export_as_string().replace(keyspace, "KS"))
    print("nodes", len(cluster.metadata.all_hosts()), "done")
