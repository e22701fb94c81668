-- Lasting variables, as battle/variables.h describes them. One that has no row was never written.
CREATE TABLE variables (
    player TEXT NOT NULL,
    name TEXT NOT NULL, -- Its key
    amount INTEGER NOT NULL,
    since INTEGER NOT NULL,
    ahead INTEGER NOT NULL,
    PRIMARY KEY (player, name)
) STRICT, WITHOUT ROWID;
