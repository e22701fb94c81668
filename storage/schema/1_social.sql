-- `player` has added `other`. They are friends when the opposite row exists too.
CREATE TABLE friends (
    player TEXT NOT NULL,
    other TEXT NOT NULL,
    PRIMARY KEY (player, other)
) STRICT, WITHOUT ROWID;
CREATE INDEX friends_by_other ON friends (other, player);

-- `player` blocks `other`.
CREATE TABLE blocks (
    player TEXT NOT NULL,
    other TEXT NOT NULL,
    PRIMARY KEY (player, other)
) STRICT, WITHOUT ROWID;
CREATE INDEX blocks_by_other ON blocks (other, player);

-- The players who allow no spectators.
CREATE TABLE unwatched_players (
    player TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player TEXT NOT NULL,
    queue TEXT NOT NULL,
    rating INTEGER NOT NULL,
    battles INTEGER NOT NULL,
    PRIMARY KEY (player, queue)
) STRICT, WITHOUT ROWID;
