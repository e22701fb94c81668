-- Lasting variables, as battle/variables.h describes them. One that has no row was never written.
CREATE TABLE variables (
    player TEXT NOT NULL,
    name TEXT NOT NULL, -- Its key
    amount INTEGER NOT NULL,
    since INTEGER NOT NULL,
    marks TEXT NOT NULL, -- Times, each followed by a space. '' unless the clock has gone back
    PRIMARY KEY (player, name)
) STRICT, WITHOUT ROWID;
