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

-- Each live battle's latest snapshot. Among the steps, all would stay for as long as the replay.
CREATE TABLE snapshots (
    live_battle TEXT PRIMARY KEY,
    step_id INTEGER NOT NULL,
    saved BLOB NOT NULL
) STRICT;

-- A step's events are now in the form of server/battles/replay.h, and use a dictionary's definitions.
ALTER TABLE steps ADD dictionary INTEGER;

CREATE TABLE definitions (
    dictionary INTEGER NOT NULL,
    start INTEGER NOT NULL, -- Where these bytes come in the whole
    bytes BLOB NOT NULL,
    PRIMARY KEY (dictionary, start)
) STRICT, WITHOUT ROWID;

CREATE TABLE dictionary_users (
    dictionary INTEGER NOT NULL,
    battle TEXT NOT NULL,
    PRIMARY KEY (dictionary, battle)
) STRICT, WITHOUT ROWID;

-- The dictionaries that may still grow, and those that have ended since the last pruning.
CREATE TABLE dictionary_writers (
    dictionary INTEGER NOT NULL,
    node INTEGER, -- 0 outside a cluster, and NULL once it has ended
    PRIMARY KEY (dictionary)
) STRICT, WITHOUT ROWID;
