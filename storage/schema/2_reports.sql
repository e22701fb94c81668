-- `name` is the reported player's at the time. `lines` holds JSON objects, each followed by a comma,
-- so that every node can append those that it sent.
CREATE TABLE reports (
    id TEXT PRIMARY KEY,
    reporter TEXT NOT NULL,
    player TEXT NOT NULL,
    name TEXT NOT NULL,
    reason TEXT NOT NULL,
    lines TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    closed_at INTEGER,
    note TEXT
) STRICT;

CREATE INDEX reports_open ON reports (id) WHERE closed_at IS NULL;
CREATE INDEX reports_by_player ON reports (player, id);
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX reports_by_age ON reports (made_at);
