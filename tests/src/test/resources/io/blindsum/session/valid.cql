USE shop
USE "Shop";
use shop;;;
SELECT * FROM t
SELECT * FROM shop.t;
SELECT * FROM "Shop"."T ""x"""
select A, "B", key, ttl, json, distinct, count, writetime, cast from T
SELECT json FROM t
SELECT JSON json FROM t
SELECT JSON * FROM t
SELECT JSON DISTINCT k FROM t
SELECT distinct FROM t
SELECT DISTINCT distinct FROM t
SELECT json, a FROM t
SELECT a AS b, c AS "D", e AS key FROM t
SELECT count(*) FROM t
SELECT count(1), count(a) FROM t
SELECT COUNT ( * ) AS n FROM t
SELECT sum(a), avg(a), min(a), max(a) FROM t
SELECT system.sum(a), shop."F"(a, 1, 'x') FROM t
SELECT sum(cast(a AS varint)) FROM t
SELECT writetime(a), maxwritetime(a), ttl(a) FROM t
SELECT writetime(m['x']), ttl(u.f) FROM t
SELECT token(a, b) FROM t
SELECT a + b * c - d / e % f FROM t
SELECT -a, - - a, -(a + 1) FROM t
SELECT u.f.g, m['x'], m[?], s[1..5], s[..5], s[1..] FROM t
SELECT (a, b), (a), [a, b], [], {a, b}, {a: b}, {} FROM t
SELECT (int) 1, (list<int>) [1], (frozen<u>) {f: 1}, (int) ? FROM t
SELECT 1, 1.5, 'x', true, null, 0x00, 1h, NaN, ?, :m FROM t
SELECT now(), toJson(a), blobAsText(b) FROM t
SELECT similarity_cosine(v, [0.1, 0.2]) FROM t
SELECT * FROM t WHERE k = 1 AND c > 2 AND c <= 3 AND d >= 4 AND d < 5 AND e != 6
SELECT * FROM t WHERE k IN (1, 2, ?)
SELECT * FROM t WHERE k IN ()
SELECT * FROM t WHERE k IN ?
SELECT * FROM t WHERE k IN :keys
SELECT * FROM t WHERE (a, b) = (1, 2)
SELECT * FROM t WHERE (a, b) > ?
SELECT * FROM t WHERE (a) >= (1)
SELECT * FROM t WHERE (a, b) IN ((1, 2), (3, ?))
SELECT * FROM t WHERE (a, b) IN (?, :x)
SELECT * FROM t WHERE (a, b) IN ?
SELECT * FROM t WHERE (a, b) IN ()
SELECT * FROM t WHERE (k = 1) AND ((c = 2))
SELECT * FROM t WHERE token(k) > -9223372036854775808 AND token(k) <= token(?)
SELECT * FROM t WHERE token(a, b) = token(1, 'x')
SELECT * FROM t WHERE l CONTAINS 1 AND m CONTAINS KEY 'x' ALLOW FILTERING
SELECT * FROM t WHERE m['x'] = 1
SELECT * FROM t WHERE a LIKE 'x%'
SELECT * FROM t WHERE a IS NOT NULL
SELECT * FROM t WHERE expr(idx, 'query')
SELECT * FROM t WHERE "" = 1
SELECT * FROM t WHERE c > minTimeuuid('2024-01-01') AND c < now() - 1d
SELECT a FROM t GROUP BY k, c
SELECT a FROM t GROUP BY k, floor(c, 1h)
SELECT a FROM t WHERE k = 1 ORDER BY c DESC, d ASC, e
SELECT a FROM t ORDER BY v ANN OF [0.1, 0.2] LIMIT 3
SELECT a FROM t ORDER BY v ANN OF ? LIMIT ?
SELECT a FROM t PER PARTITION LIMIT 2 LIMIT :n ALLOW FILTERING
SELECT a FROM t LIMIT -1
SELECT /* a comment */ a /* ' */ FROM /**/ t
SELECT a FROM t -- to the end\n WHERE k = 1
SELECT a FROM t // to the end\n WHERE k = 1
SELECT\ta\r\nFROM\nt
SELECT a FROM t WHERE b = '-- not a comment' AND c = '/* nor this'
SELECT values, type, list, map, user, role, filtering, exists, static, frozen, tuple FROM t
SELECT ascii, bigint, blob, boolean, counter, date, time, text, uuid, duration, vector FROM t
SELECT like, per, partition, group, contains, function, language, input, called FROM t
SELECT masked, unmask, ann, identity, internals, only, cluster, tables, hashed, access FROM t
SELECT default, unset, replace, mbean, mbeans, cidrs, datacenters, select_masked FROM t
SELECT p, pt, p1, e1, x0, a_b FROM t
INSERT INTO t (k) VALUES (1)
INSERT INTO shop.t (k, "V") VALUES (?, :v);
INSERT INTO t (k, v) VALUES (:"Key", :key)
INSERT INTO t (k, v) VALUES (1, 'it''s')
INSERT INTO t (k, v) VALUES (1, '')
INSERT INTO t (k, v) VALUES (1, $$it's $ 5$$)
INSERT INTO t (k, v) VALUES (1, $$$$)
INSERT INTO t (k, v) VALUES (1, 'two\nlines, ünïcödé 漢字')
INSERT INTO t (a, b, c, d, e, f) VALUES (-1, 1.5, -1.5e10, 1E-3, 1., 007)
INSERT INTO t (a, b, c, d) VALUES (NaN, -NaN, Infinity, -Infinity)
INSERT INTO t (a, b, c) VALUES (true, FALSE, null)
INSERT INTO t (a, b, c) VALUES (0x, 0xCAFE, 0Xab)
INSERT INTO t (a) VALUES (123e4567-e89b-12d3-a456-426614174000)
INSERT INTO t (a) VALUES (ABCDEFAB-ABCD-ABCD-ABCD-ABCDEFABCDEF)
INSERT INTO t (a, b, c) VALUES (1y2mo3w4d5h6m7s8ms9us10ns, -1d, 5µs)
INSERT INTO t (a, b, c, d) VALUES (P1Y2M3DT4H5M6S, P2W, PT1H, P0001-02-03T04:05:06)
INSERT INTO t (a, b, c, d, e) VALUES ([], [1, 2], {}, {1, 2}, {1: 'a', 2: 'b'})
INSERT INTO t (a) VALUES ({'x': [{1, 2}, {}], 'y': []})
INSERT INTO t (a, b) VALUES ((1, 'a', null), (1))
INSERT INTO t (a) VALUES ({street: 'x', "Zip": 1, inner: {key: ?}})
INSERT INTO t (a, b) VALUES ((int) 1, (map<int, frozen<list<text>>>) ?)
INSERT INTO t (a) VALUES ((vector<float, 2>) [1, 2])
INSERT INTO t (a) VALUES ((shop.address) {street: 'x'})
INSERT INTO t (a) VALUES (CAST(1 AS bigint))
INSERT INTO t (a, b, c) VALUES (now(), toTimestamp(now()), shop.f(1, ?, 'x'))
INSERT INTO t (a, b, c) VALUES (1 + 2 * 3, -?, (1 + 2) % 2)
INSERT INTO t (a) VALUES (fromJson('{"a": 1}'))
INSERT INTO t (k) VALUES (1) IF NOT EXISTS
INSERT INTO t (k) VALUES (1) USING TTL 5
INSERT INTO t (k) VALUES (1) IF NOT EXISTS USING TIMESTAMP ? AND TTL :ttl
INSERT INTO t (k) VALUES (1) USING TTL 1 AND TTL 2
INSERT INTO t (k, v) VALUES (1)
INSERT INTO t JSON '{"k": 1}'
INSERT INTO t JSON $${"k": "it's"}$$
INSERT INTO t JSON ? DEFAULT UNSET
INSERT INTO t JSON :document DEFAULT NULL IF NOT EXISTS USING TTL 1
UPDATE t SET a = 1 WHERE k = 1
UPDATE t SET a=1,b=?,c=:c WHERE k=1 AND c IN(1,2)
UPDATE t USING TTL 1 AND TIMESTAMP 2 SET a = null WHERE k = 1
UPDATE t SET n = n + 1 WHERE k = 1
UPDATE t SET n = n - ? WHERE k = 1
UPDATE t SET n = n -1 WHERE k = 1
UPDATE t SET n += 1, m -= 2 WHERE k = 1
UPDATE t SET l = [1] + l WHERE k = 1
UPDATE t SET l = ? + l WHERE k = 1
UPDATE t SET l = l + [1], s = s - {1} WHERE k = 1
UPDATE t SET l[0] = 1, m['x'] = ?, m[?] = null WHERE k = 1
UPDATE t SET u.f = 1, u."G" = 2 WHERE k = 1
UPDATE t SET a = 1 + 2 WHERE k = 1
UPDATE t SET a = f(1) WHERE k = 1
UPDATE t SET a = 1 WHERE k = 1 IF EXISTS
UPDATE t SET a = 1 WHERE k = 1 IF exists = 1
UPDATE t SET a = 1 WHERE k = 1 IF a = 1 AND b != null AND c < ? AND d >= 2
UPDATE t SET a = 1 WHERE k = 1 IF a IN (1, null) AND b IN ? AND c IN ()
UPDATE t SET a = 1 WHERE k = 1 IF l[0] = 1 AND m['x'] IN (1, 2) AND m[1] IN ?
UPDATE t SET a = 1 WHERE k = 1 IF u.f > 1 AND u.g IN (1)
UPDATE t SET a = 1 WHERE k = 1 IF l CONTAINS 1 AND m CONTAINS KEY ?
DELETE FROM t WHERE k = 1
DELETE a, "B" FROM shop.t WHERE k = 1 AND c > 2
DELETE l[0], m['x'], u.f FROM t WHERE k = ?
DELETE FROM t USING TIMESTAMP 5 WHERE k IN (1, 2)
DELETE FROM t WHERE k = 1 AND (a, b) > (1, 2)
DELETE FROM t WHERE k = 1 IF EXISTS
DELETE a FROM t WHERE k = 1 IF a = 1 AND b = 2
BEGIN BATCH APPLY BATCH
BEGIN BATCH INSERT INTO t (k) VALUES (1) APPLY BATCH
BEGIN BATCH INSERT INTO t (k) VALUES (1); UPDATE u SET a = 1 WHERE k = 1; APPLY BATCH;
BEGIN BATCH DELETE FROM t WHERE k = 1 DELETE FROM t WHERE k = 2 APPLY BATCH
BEGIN UNLOGGED BATCH USING TIMESTAMP ? INSERT INTO t JSON ? APPLY BATCH
BEGIN COUNTER BATCH UPDATE t SET n = n + 1 WHERE k = 1 APPLY BATCH
BEGIN BATCH UPDATE t SET a = 1 WHERE k = 1 IF a = 2; INSERT INTO t (k) VALUES (1) IF NOT EXISTS APPLY BATCH
TRUNCATE t
TRUNCATE TABLE shop.t
TRUNCATE COLUMNFAMILY t
CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}
CREATE KEYSPACE IF NOT EXISTS shop WITH replication = {} AND durable_writes = false
ALTER KEYSPACE shop WITH durable_writes = true
ALTER KEYSPACE IF EXISTS shop WITH replication = {'class': 'X'}
DROP KEYSPACE shop
DROP KEYSPACE IF EXISTS "Shop"
CREATE TABLE t (k int PRIMARY KEY)
CREATE COLUMNFAMILY IF NOT EXISTS shop.t (k int PRIMARY KEY, v text,)
CREATE TABLE t (k int, c int, s int STATIC, PRIMARY KEY (k, c))
CREATE TABLE t (a int, b int, c int, PRIMARY KEY ((a, b), c)) WITH CLUSTERING ORDER BY (c DESC)
CREATE TABLE t (k int PRIMARY KEY,, v int)
CREATE TABLE t (k int PRIMARY KEY) WITH COMPACT STORAGE AND comment = 'x' AND gc_grace_seconds = 0
CREATE TABLE t (k int PRIMARY KEY) WITH compaction = {'class': 'X', 'n': 4} AND crc_check_chance = 0.5
CREATE TABLE t (k int PRIMARY KEY) WITH id = 123e4567-e89b-12d3-a456-426614174000 AND read_repair = all
CREATE TABLE t (k int PRIMARY KEY, l list<int>, s set<text>, m map<int, frozen<list<int>>>)
CREATE TABLE t (k int PRIMARY KEY, a tuple<int, text>, v vector<float, 3>, u frozen<shop.address>, w "Address")
CREATE TABLE t (k int PRIMARY KEY, c 'org.apache.cassandra.db.marshal.BytesType')
CREATE TABLE t (k int PRIMARY KEY, a text MASKED WITH DEFAULT, b text MASKED WITH mask_inner(1, null))
CREATE TABLE t (k int MASKED WITH system.mask_null() PRIMARY KEY)
ALTER TABLE t ADD a int
ALTER TABLE IF EXISTS shop.t ADD IF NOT EXISTS a int STATIC
ALTER TABLE t ADD (a int, b list<text> STATIC, c text MASKED WITH DEFAULT)
ALTER TABLE t ALTER a TYPE blob
ALTER TABLE t ALTER a MASKED WITH mask_default()
ALTER TABLE t ALTER IF EXISTS a DROP MASKED
ALTER TABLE t DROP a
ALTER TABLE t DROP IF EXISTS (a, b) USING TIMESTAMP 5
ALTER TABLE t RENAME a TO b AND c TO d
ALTER TABLE t RENAME IF EXISTS a TO b
ALTER TABLE t DROP COMPACT STORAGE
ALTER TABLE t WITH comment = 'x' AND caching = {'keys': 'ALL'}
DROP TABLE t
DROP TABLE IF EXISTS shop.t
CREATE TYPE address (street text, "Zip" int,)
CREATE TYPE IF NOT EXISTS shop.address (lines frozen<list<text>>)
ALTER TYPE address ADD city text
ALTER TYPE IF EXISTS address ADD IF NOT EXISTS city text
ALTER TYPE address RENAME a TO b AND c TO d
ALTER TYPE address ALTER a TYPE blob
DROP TYPE IF EXISTS shop.address
CREATE INDEX ON t (a)
CREATE INDEX IF NOT EXISTS i ON shop.t (KEYS(m))
CREATE INDEX ON t (VALUES(m), ENTRIES(m), FULL(l))
CREATE INDEX i ON t (a) USING 'sai' WITH OPTIONS = {'case_sensitive': false}
CREATE CUSTOM INDEX ON t () USING 'org.example.Index'
DROP INDEX i
DROP INDEX IF EXISTS shop.i
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND a IS NOT NULL PRIMARY KEY (a, k)
CREATE MATERIALIZED VIEW IF NOT EXISTS shop.v AS SELECT a, k FROM shop.t WHERE a = 1 PRIMARY KEY ((a, k), c) WITH CLUSTERING ORDER BY (c ASC) AND comment = ''
ALTER MATERIALIZED VIEW IF EXISTS v WITH comment = 'x'
DROP MATERIALIZED VIEW IF EXISTS shop.v
CREATE FUNCTION f (a int, b text) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return a;'
CREATE OR REPLACE FUNCTION shop.f () RETURNS NULL ON NULL INPUT RETURNS list<int> LANGUAGE java AS $$ return null; $$
CREATE FUNCTION IF NOT EXISTS f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS ''
DROP FUNCTION f
DROP FUNCTION IF EXISTS shop.f (int, text)
CREATE AGGREGATE a (int) SFUNC f STYPE int
CREATE OR REPLACE AGGREGATE shop.a () SFUNC f STYPE tuple<int, int> FINALFUNC g INITCOND (0, 0)
DROP AGGREGATE IF EXISTS a ()
CREATE TRIGGER IF NOT EXISTS g ON t USING 'org.example.Trigger'
DROP TRIGGER IF EXISTS g ON shop.t
CREATE ROLE alice
CREATE ROLE IF NOT EXISTS 'alice' WITH PASSWORD = 'x' AND LOGIN = true AND SUPERUSER = false
CREATE ROLE alice WITH OPTIONS = {'a': 1} AND ACCESS TO DATACENTERS {'a', 'b'} AND ACCESS FROM ALL CIDRS
ALTER ROLE IF EXISTS "Alice" WITH HASHED PASSWORD = 'x' AND ACCESS TO ALL DATACENTERS AND ACCESS FROM CIDRS {'a'}
DROP ROLE IF EXISTS alice
CREATE USER IF NOT EXISTS alice WITH PASSWORD 'x' NOSUPERUSER
ALTER USER 'alice' WITH HASHED PASSWORD 'x' SUPERUSER
DROP USER IF EXISTS alice
ADD IDENTITY IF NOT EXISTS 'spiffe://a' TO ROLE 'alice'
DROP IDENTITY IF EXISTS 'spiffe://a'
GRANT admins TO alice
REVOKE admins FROM alice
GRANT SELECT ON TABLE shop.t TO alice
GRANT SELECT, MODIFY PERMISSION, UNMASK ON t TO alice
GRANT ALL PERMISSIONS ON ALL KEYSPACES TO alice
GRANT ALL ON ALL TABLES IN KEYSPACE shop TO alice
GRANT EXECUTE ON ALL FUNCTIONS IN KEYSPACE shop TO alice
GRANT DESCRIBE ON ALL ROLES TO alice
REVOKE ALTER ON ROLE bob FROM alice
REVOKE SELECT ON MBEAN 'a:b=c' FROM alice
REVOKE SELECT ON ALL MBEANS FROM alice
LIST ALL
LIST ALL PERMISSIONS ON KEYSPACE shop OF alice NORECURSIVE
LIST ROLES OF alice NORECURSIVE
LIST USERS
DESCRIBE CLUSTER
DESC FULL SCHEMA WITH INTERNALS
DESCRIBE KEYSPACES
DESCRIBE ONLY KEYSPACE shop
DESCRIBE KEYSPACE
DESCRIBE TABLES
DESCRIBE TABLE shop.t
DESCRIBE INDEX i
DESCRIBE MATERIALIZED VIEW v
DESCRIBE TYPES
DESCRIBE TYPE shop.address
DESCRIBE FUNCTIONS
DESCRIBE FUNCTION shop.f
DESCRIBE AGGREGATES
DESCRIBE AGGREGATE a
DESCRIBE shop.t
