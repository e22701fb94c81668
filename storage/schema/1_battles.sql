CREATE TABLE packs (
    hash TEXT PRIMARY KEY,
    served INTEGER NOT NULL, -- Highest for the pack that was served last
    source TEXT NOT NULL
) STRICT;

CREATE TABLE battles (
    id TEXT PRIMARY KEY,
    stage TEXT NOT NULL,
    content TEXT NOT NULL,
    rules INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    -- These five are set at the end. Pruning the replay clears last_step, setup and terms.
    ended_at INTEGER,
    outcome TEXT,
    rounds INTEGER,
    last_step INTEGER,
    fault TEXT,
    setup TEXT,
    terms TEXT
) STRICT;

-- Pruning takes the oldest replays first. Those of faulted battles are kept as reproducers.
CREATE INDEX replays_by_age ON battles (ended_at) WHERE last_step IS NOT NULL AND fault IS NULL;

-- Narrow, since every step updates it.
CREATE TABLE live_battles (
    id TEXT PRIMARY KEY,
    last_step INTEGER,
    seats BLOB NOT NULL
) STRICT, WITHOUT ROWID;

-- All battles' steps in the order of their commits, each pointing at the one before it. Appending
-- costs a tenth of what a key of battle and step does.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    previous INTEGER,
    step INTEGER NOT NULL,
    round INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    commands BLOB,
    snapshot BLOB,
    events BLOB NOT NULL -- JSON, compressed
) STRICT;

-- Every finished battle once, in order. A position is never used twice.
CREATE TABLE results (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    battle TEXT NOT NULL UNIQUE,
    ended_at INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
