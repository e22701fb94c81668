-- The digest is the SHA-256 of a player's code; once it is used, of the code and the transfer's key.
CREATE TABLE transfer_codes (
    player TEXT PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    made_at INTEGER NOT NULL,
    used_at INTEGER
) STRICT, WITHOUT ROWID;

-- The guest's account that tickets with this `sub` open.
CREATE TABLE links (
    subject TEXT PRIMARY KEY,
    player TEXT NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;

-- Why a token no longer works, so that the device that has it makes no new account unasked.
CREATE TABLE retired_tokens (
    selector BLOB PRIMARY KEY,
    reason TEXT NOT NULL,
    retired_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX retired_tokens_by_age ON retired_tokens (retired_at);

-- Battles that name a player and are not in their history: resolved ones, and a stand-in's.
CREATE TABLE unlisted_battles (
    player TEXT NOT NULL,
    battle TEXT NOT NULL,
    PRIMARY KEY (player, battle)
) STRICT, WITHOUT ROWID;

INSERT INTO unlisted_battles (player, battle)
SELECT DISTINCT player, reference FROM ledger
WHERE reason IN ('entry', 'used', 'reward', 'refund')
AND NOT EXISTS (SELECT 1 FROM history WHERE battle = reference AND history.player = ledger.player);

-- A battle's entries are found through the battle, so that no battle writes to this index. With
-- NOT IN, SQLite would build a table of the four reasons anew for every entry.
CREATE INDEX ledger_by_player ON ledger (player, made_at)
WHERE reason <> 'entry' AND reason <> 'used' AND reason <> 'reward' AND reason <> 'refund';

CREATE INDEX meetings_by_other ON meetings (other);

-- Deleted accounts whose past is still being erased. A ticket may make the id anew meanwhile, so
-- each has the last of the unlisted battles and ledger entries that are its own.
CREATE TABLE deletions (
    player TEXT PRIMARY KEY,
    last_unlisted TEXT NOT NULL,
    last_entry_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The battles that those are to be erased from next.
CREATE TABLE erasures (
    player TEXT NOT NULL,
    battle TEXT NOT NULL,
    progress INTEGER NOT NULL DEFAULT 0, -- As in storage/operations/players/deletion.c
    step_id INTEGER NOT NULL DEFAULT 0, -- The next step to look at, going back
    PRIMARY KEY (player, battle)
) STRICT, WITHOUT ROWID;
