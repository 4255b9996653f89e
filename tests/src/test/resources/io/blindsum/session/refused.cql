SELECT * FROM vault WHERE note IN (@w)
SELECT * FROM vault WHERE note LIKE '@W%'
SELECT * FROM vault WHERE id = @w AND part > @n
SELECT * FROM vault WHERE id = @w AND (part) >= (@n)
SELECT * FROM vault WHERE id = @w ORDER BY part
SELECT * FROM vault WHERE token(id) = @w
SELECT * FROM vault WHERE expr(some_index, @w)
SELECT * FROM vault WHERE nose = @w
SELECT * FROM vault WHERE part = @n
SELECT * FROM vault WHERE salary > @w ALLOW FILTERING
SELECT * FROM vault WHERE note != @w ALLOW FILTERING
SELECT * FROM vault WHERE salery > @n ALLOW FILTERING
SELECT salary + @w FROM vault
SELECT salery + @n FROM vault
SELECT tags[@w] FROM vault
SELECT my_function(note, @w) FROM vault
SELECT (salary + @n) / 0 FROM vault WHERE id = 'failing'
SELECT log(CAST(-salary AS decimal)) FROM vault WHERE id = 'failing'
SELECT blobAsInt(textAsBlob(note + @w)) FROM vault WHERE id = 'failing'
SELECT mask_hash(note, @w) FROM vault WHERE id = 'failing'
SELECT max(salary % (salary - @n)) FROM vault WHERE id = 'failing'
SELECT * FROM vaults WHERE id = @w
SELECT * FROM no_such_keyspace.vault WHERE id = @w
INSERT INTO vault (id, part, salery) VALUES ('a', 1, @n)
INSERT INTO vault (id, part, "Note") VALUES ('a', 1, @w)
INSERT INTO vault (id, part) VALUES ('a', 1, @w)
INSERT INTO vault (id, part, note, note) VALUES ('a', 1, @w, @w)
INSERT INTO vault (id, note) VALUES (@w, @w)
INSERT INTO vault (id, part, salary) VALUES ('a', 1, @w)
INSERT INTO vault (id, part, salary) VALUES ('a', 1, @n000)
INSERT INTO vault (id, part, salary) VALUES ('a', 1, @n + 1)
INSERT INTO vault (id, part, note) VALUES ('a', 1, my_function(@w))
INSERT INTO vault (id, part, note) VALUES ('a', 1, @W)
INSERT INTO vault (id, part, note) VALUES ('a', 1, "@W")
INSERT INTO vault (id, part, note) VALUES ('a', 1, '@W)
INSERT INTO vault (id, part, note) VALUES ('a', 1, @w
INSERT INTO vault (id, part, home) VALUES ('a', 1, {@W: 1})
INSERT INTO vault JSON '{"id": "a", "part": 1, "salery": @n}'
INSERT INTO vault JSON '{"id": "a", "part": 1, "salary": "@W"}'
INSERT INTO vault JSON '{"id": "a", "part": 1, "note": @W}'
INSERT INTO vault JSON '["@W"]'
INSRET INTO vault (id, part, note) VALUES ('a', 1, @w)
UPDATE vault SET salary = salary + @n WHERE id = 'a' AND part = 1
UPDATE vault SET salary += @n WHERE id = 'a' AND part = 1
UPDATE vault SET tags = tags + ['@W'] WHERE id = 'a' AND part = 1
UPDATE vault SET tags = ['@W'] + tags WHERE id = 'a' AND part = 1
UPDATE vault SET tags[0] = @w WHERE id = 'a' AND part = 1
UPDATE vault SET home.street = @w WHERE id = 'a' AND part = 1
UPDATE vault SET note = 'a' WHERE id = 'a' AND part = 1 IF nose = @w
UPDATE vault SET note = 'a' WHERE id = 'a' AND part = 1 IF id = @w
UPDATE vault SET note = 'a' WHERE id = 'a' AND part = 1 AND note = @w
DELETE tags[@n] FROM vault WHERE id = 'a' AND part = 1
BEGIN BATCH INSERT INTO notice (id) VALUES ('a'); INSERT INTO vaults (id) VALUES (@w) APPLY BATCH
SELECT * FROM notice; INSERT INTO vault (id, part) VALUES (@w, 1)
CREATE MATERIALIZED VIEW v AS SELECT * FROM vault WHERE id = @w AND part IS NOT NULL PRIMARY KEY (part, id)
ALTER TABLE vault ALTER note MASKED WITH mask_replace(@w)
