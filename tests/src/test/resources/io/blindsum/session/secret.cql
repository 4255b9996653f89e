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
DELETE note FROM vault WHERE id = @w AND part = @n IF note != @w
DELETE FROM vault WHERE id = @w AND part = 4
