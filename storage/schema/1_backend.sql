-- What each of the backend's keyed requests made: a battle, or a grant's reference in the ledger.
CREATE TABLE idempotency_keys (
    name TEXT PRIMARY KEY,
    digest BLOB NOT NULL, -- Of the request
    subject TEXT NOT NULL,
    made_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX idempotency_keys_by_age ON idempotency_keys (made_at);

-- The last result that was pruned, and so the oldest cursor that misses nothing. One row.
CREATE TABLE results_start (
    position INTEGER PRIMARY KEY,
    battle TEXT NOT NULL
) STRICT, WITHOUT ROWID;

INSERT INTO results_start (position, battle) VALUES (0, '');
