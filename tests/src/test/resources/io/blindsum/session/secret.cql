INSERT INTO vault (id, part, salary, note) VALUES (@w, @n, @n, @w)
insert into VAULT ("id", Part, NOTE) values (@w, @n, $$@W$$) USING TTL 100000
INSERT INTO vault (id, part, tags, home) VALUES (@w, @n, ['@W', 'b'], {street: @w})
INSERT INTO vault (id, part, salary) VALUES (@w, @n, @n) IF NOT EXISTS
INSERT INTO vault JSON '{"id": "@W", "part": 1, "NOTE": "@W", "tags": ["@W"]}' DEFAULT UNSET
INSERT INTO vault (id, part, note, tags) VALUES ((text) @w, 2, blobAsText(textAsBlob(@w)), fromJson('["@W"]'))
UPDATE vault SET salary = @n, note = @w WHERE id = @w AND part = @n
UPDATE vault SET salary = 1 /* , note = '@W' */ WHERE id = @w AND part = 3 -- was '@W'\n
UPDATE vault SET note = @w WHERE id IN (@w, 'b') AND part IN (@n, 1)
UPDATE vault SET note = @w WHERE id = @w AND part = @n IF EXISTS
UPDATE vault SET note = @w WHERE id = @w AND part = @n IF note = @w AND salary >= @n
UPDATE vault SET note = @w WHERE id = @w AND part = @n IF note IN (@w, null) AND salary != @n
UPDATE vault SET note = @w WHERE id = @w AND part = @n IF tags CONTAINS @w
BEGIN BATCH INSERT INTO vault (id, part, note) VALUES (@w, 4, @w); UPDATE vault SET salary = @n WHERE id = @w AND part = 5; APPLY BATCH
BEGIN BATCH UPDATE vault SET note = @w WHERE id = @w AND part = @n IF note = @w APPLY BATCH
SELECT * FROM vault WHERE id = @w
SELECT JSON * FROM vault WHERE id IN (@w, 'b') AND part = @n
SELECT toJson(note), writetime(note) FROM vault WHERE id = @w AND (part) IN ((@n), (1))
SELECT note FROM vault WHERE token(id) >= token(@w)
SELECT id FROM vault WHERE part = @n ALLOW FILTERING
SELECT count(*), max(note), sum(cast(salary AS varint)) FROM vault WHERE id = @w
SELECT * FROM vault WHERE salary = @n ALLOW FILTERING
SELECT * FROM vault WHERE id > @w ALLOW FILTERING
SELECT * FROM vault WHERE tags CONTAINS @w ALLOW FILTERING
SELECT home.street FROM vault WHERE id = @w
SELECT mask_replace(note, @w) FROM vault
UPDATE vault SET note = 'a' WHERE id = 'a' AND part = 1 IF tags[0] = @w
SELECT JSON note FROM vault WHERE note IN (@w, 'b') AND salary >= @n AND salary <= @n PER PARTITION LIMIT 1 LIMIT 2 ALLOW FILTERING
SELECT * FROM vault WHERE id = @w AND (part) >= (@n) ALLOW FILTERING
SELECT id, count(*), max(salary - (bigint) @n) FROM vault WHERE note >= @w GROUP BY id ALLOW FILTERING
SELECT salary + (bigint) @n, note + (text) @w, writetime(tags) FROM vault WHERE home > {street: @w} ALLOW FILTERING
UPDATE vault SET note = 'a' WHERE id = @w AND part = 1 IF home.street IN (@w, 'b')
DELETE note FROM vault WHERE id = @w AND part = @n IF note != @w
DELETE FROM vault WHERE id = @w AND part = 4
