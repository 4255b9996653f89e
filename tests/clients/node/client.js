// Runs statements with the Node driver and prints what they give: node client.js PORT KEYSPACE.
"use strict";

const { Client, types, concurrent } = require("cassandra-driver");

const [port, keyspace] = process.argv.slice(2);
const client = new Client({
  contactPoints: [`127.0.0.1:${port}`],
  localDataCenter: "datacenter1",
  keyspace,
  socketOptions: { connectTimeout: 60000, readTimeout: 60000 },
});
const prepare = { prepare: true };

async function show(query, values = [], options = prepare) {
  for await (const row of await client.execute(query, values, options)) {
    console.log(JSON.stringify(row));
  }
}

async function main() {
  const insert =
    "INSERT INTO staff (dept, id, name, salary, rate, level, hired, badge, active, skills," +
    " scores, home) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
  const rows = Array.from({ length: 25 }, (_, i) => [
    "ops", i, `Secret-Zoë-${i}`, 1000 * i, `${i}.25`, i, new Date(Date.UTC(2020, 0, 1 + i)),
    `00000000-0000-4000-8000-0000000000${10 + i}`, i % 2 === 0, ["a", `s${i}`], { q: i },
    { street: `Secret-Street-${i}`, zip: i },
  ]);
  await concurrent.executeConcurrent(client, insert, rows);
  await client.execute(insert, ["ops", 3, null, ...Array(9).fill(types.unset)], prepare);
  await client.execute("UPDATE staff SET name = :name WHERE dept = 'ops' AND id = 4", {
    name: "Secret-O'Neil",
  });
  const login = "INSERT INTO logins (email, visits) VALUES (?, ?)";
  await client.batch(
    [
      { query: login, params: ["Secret-a@x", 7] },
      { query: login, params: ["Secret-b@x", 8] },
    ],
    { prepare: true, consistency: types.consistencies.quorum },
  );

  await show("SELECT * FROM staff WHERE dept = ?", ["ops"], { prepare: true, fetchSize: 7 });
  await show("SELECT sum(salary), avg(rate), max(hired), count(name) FROM staff", [], {});
  await show("SELECT id FROM staff WHERE salary > :least ALLOW FILTERING", { least: 21000 });
  await show("SELECT * FROM logins WHERE email = ?", ["Secret-a@x"], {});
  await show("UPDATE logins SET visits = ? WHERE email = ? IF visits = ?", [9, "Secret-b@x", 1]);
  await show("SELECT missing FROM staff").catch((error) => console.log("error", error.code));

  const table = await client.metadata.getTable(keyspace, "staff");
  for (const column of table.columns) {
    console.log(column.name, types.getDataTypeNameByCode(column.type));
  }
  console.log("nodes", client.hosts.length, "done");
}

main().finally(() => client.shutdown());
