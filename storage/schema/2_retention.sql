-- Stretches during which a server ran and its wall clock kept pace. Retention counts only these.
CREATE TABLE served_spans (
    id INTEGER PRIMARY KEY,
    started_at INTEGER NOT NULL,
    ended_at INTEGER NOT NULL
) STRICT;

-- What is stored already is as old as it looks from the newest of it.
INSERT INTO served_spans (id, started_at, ended_at)
SELECT 1, max(made_at), max(made_at) FROM (
    SELECT started_at AS made_at FROM battles WHERE id = (SELECT max(id) FROM battles)
    UNION ALL SELECT max(made_at) FROM idempotency_keys
) AS newest HAVING max(made_at) IS NOT NULL;

-- Drawn at random when a result gets its position. Without one, its battle's id serves.
ALTER TABLE results ADD stamp TEXT;
