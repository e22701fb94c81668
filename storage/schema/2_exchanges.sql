-- What each exchange answered, under its player's key, so that a repeat can answer the same.
CREATE TABLE exchanges (
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    digest BLOB NOT NULL, -- Of the request
    result TEXT NOT NULL, -- JSON
    reference TEXT NOT NULL, -- In the ledger
    moved INTEGER NOT NULL, -- The sizes of its entries there, summed
    made_at INTEGER NOT NULL,
    PRIMARY KEY (player, name)
) STRICT;

CREATE INDEX exchanges_by_age ON exchanges (made_at);
