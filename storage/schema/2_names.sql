-- The name as searches compare it. The server folds it, since neither database can for every script.
-- It is NULL for an account from schema 1 until the server's upkeep reaches that row.
ALTER TABLE players ADD COLUMN folded_name TEXT;
CREATE INDEX players_by_name ON players (folded_name, id);

-- 1 once a ticket has set the name, which the player then cannot change.
ALTER TABLE players ADD COLUMN name_fixed INTEGER NOT NULL DEFAULT 0;
