-- Two players, in order of id, who were rated against each other. Rows older than a day are pruned.
CREATE TABLE meetings (
    player TEXT NOT NULL,
    other TEXT NOT NULL,
    queue TEXT NOT NULL,
    battle TEXT NOT NULL,
    rated_at INTEGER NOT NULL,
    PRIMARY KEY (player, other, queue, battle)
) STRICT, WITHOUT ROWID;
CREATE INDEX meetings_by_age ON meetings (rated_at);

-- The players who have left a ranked battle, each with their latest time of doing so.
CREATE TABLE leavers (
    player TEXT PRIMARY KEY,
    left_at INTEGER NOT NULL,
    wait_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX leavers_by_age ON leavers (left_at);
