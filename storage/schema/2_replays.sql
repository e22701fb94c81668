-- Where every 32nd step of a battle is, so that a page of a replay is found without walking back
-- from the end.
CREATE TABLE step_marks (
    battle TEXT NOT NULL,
    step INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    PRIMARY KEY (battle, step)
) STRICT, WITHOUT ROWID;

-- At most one row: the battles up to this id are from schema 1, and upgrade.c has yet to reach them.
CREATE TABLE battles_to_upgrade (
    newest TEXT PRIMARY KEY
) STRICT;

INSERT INTO battles_to_upgrade (newest) SELECT id FROM battles ORDER BY id DESC LIMIT 1;
