-- The units that players own, and their unworn gear that has rolled values.
CREATE TABLE instances (
    player TEXT NOT NULL,
    id TEXT NOT NULL,
    number INTEGER NOT NULL, -- Rises in the order that the player got them
    kind TEXT NOT NULL, -- A row of the tables' units, or of their items
    is_gear INTEGER NOT NULL,
    body TEXT NOT NULL, -- JSON, as a setup has a unit
    reference TEXT NOT NULL, -- Of what made it, as in the ledger; '' for one from schema 1
    PRIMARY KEY (player, id)
) STRICT, WITHOUT ROWID;

-- These and the table above take the place of `roster`, which each database's own file empties. One
-- that is not JSON stays, for `doctor` to report.
ALTER TABLE players ADD COLUMN lineup TEXT NOT NULL DEFAULT ''; -- Ids, parted by spaces
ALTER TABLE players ADD COLUMN instances_made INTEGER NOT NULL DEFAULT 0; -- The highest number given
