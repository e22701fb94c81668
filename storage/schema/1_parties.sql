CREATE TABLE parties (
    id TEXT PRIMARY KEY,
    state BLOB NOT NULL -- As party_encode writes it.
) STRICT, WITHOUT ROWID;
