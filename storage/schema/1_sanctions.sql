-- Operators' mutes and bans. One that has run out stays until it is lifted or replaced.
CREATE TABLE sanctions (
    kind INTEGER NOT NULL, -- 0 for a mute, 1 for a ban
    player TEXT NOT NULL,
    ends_at INTEGER NOT NULL, -- The largest integer for never
    reason TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    PRIMARY KEY (kind, player)
) STRICT, WITHOUT ROWID;
