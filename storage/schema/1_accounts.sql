-- Times are Unix milliseconds throughout.

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    portrait TEXT NOT NULL,
    level INTEGER NOT NULL, -- 0 when it follows from experience
    roster TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The digest is the token's SHA-256. A token is found by the first half of it.
CREATE TABLE tokens (
    selector BLOB PRIMARY KEY,
    digest BLOB NOT NULL,
    player TEXT NOT NULL,
    expires_at INTEGER
) STRICT, WITHOUT ROWID;

CREATE INDEX tokens_by_player ON tokens (player);
CREATE INDEX tokens_by_expiry ON tokens (expires_at) WHERE expires_at IS NOT NULL;

-- References sort by time, so new entries land near the end.
CREATE TABLE ledger (
    reference TEXT NOT NULL,
    player TEXT NOT NULL,
    reason TEXT NOT NULL,
    asset TEXT NOT NULL,
    amount INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    PRIMARY KEY (reference, player, reason, asset)
) STRICT, WITHOUT ROWID;

-- Kept by a trigger on the ledger.
CREATE TABLE balances (
    player TEXT NOT NULL,
    asset TEXT NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (player, asset)
) STRICT, WITHOUT ROWID;

-- Each row points at the player's previous battle. An index by player would cost every battle a
-- write to a random page for each of its players.
CREATE TABLE history (
    battle TEXT NOT NULL,
    player TEXT NOT NULL,
    previous TEXT,
    stage TEXT NOT NULL,
    outcome TEXT NOT NULL,
    rewards TEXT NOT NULL,
    spent TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (battle, player)
) STRICT, WITHOUT ROWID;

CREATE TABLE last_battles (
    player TEXT PRIMARY KEY,
    battle TEXT NOT NULL,
    acknowledged INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
