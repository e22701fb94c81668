-- A queue's seasons are numbered from 0 in the order of their ends, and the present one has the
-- next number. A rating is stored as it was in its `season`: whoever reads it applies the ends since.
ALTER TABLE ratings ADD season INTEGER NOT NULL DEFAULT 0;

-- JSON: what the battle did to the player's rating. NULL unless it was rated.
ALTER TABLE history ADD rating TEXT;

-- The ladders: a row for each season in which a player was rated.
CREATE TABLE standings (
    player TEXT NOT NULL,
    queue TEXT NOT NULL,
    season INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    battles INTEGER NOT NULL,
    hidden_until INTEGER NOT NULL, -- The end of the player's ban; 0 while they are listed
    final_rank INTEGER,
    progress INTEGER NOT NULL DEFAULT 0, -- 1 once it has its final rank, 2 once paid, 3 once told
    PRIMARY KEY (player, queue, season)
) STRICT, WITHOUT ROWID;

INSERT INTO standings (player, queue, season, rating, battles, hidden_until)
SELECT player, queue, 0, rating, battles,
    coalesce((SELECT ends_at FROM sanctions WHERE kind = 1 AND sanctions.player = ratings.player), 0)
FROM ratings;

CREATE INDEX standings_by_rating ON standings (queue, season, rating, player) WHERE hidden_until = 0;
CREATE INDEX standings_hidden ON standings (hidden_until) WHERE hidden_until > 0;
CREATE INDEX standings_unpaid ON standings (final_rank, player DESC) WHERE progress = 1;

-- How many are listed with each rating, so that a rank is a sum over ratings and not over players.
-- Triggers keep it until the season ends. Each node of a cluster is a `writer` with rows of its own,
-- which may be negative, so that no node waits for another.
CREATE TABLE rating_counts (
    queue TEXT NOT NULL,
    season INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    writer INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (queue, season, rating, writer)
) STRICT, WITHOUT ROWID;

INSERT INTO rating_counts (queue, season, rating, writer, players)
SELECT queue, 0, rating, 0, count(*) FROM standings WHERE hidden_until = 0 GROUP BY queue, rating;

-- The row of the tables that each queue's present season goes by. No other can end.
CREATE TABLE running_seasons (
    queue TEXT PRIMARY KEY,
    id TEXT NOT NULL,
    chosen_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- This and the next hold the tables' terms as they were at the end.
CREATE TABLE ended_seasons (
    queue TEXT NOT NULL,
    number INTEGER NOT NULL,
    id TEXT NOT NULL,
    ended_at INTEGER NOT NULL,
    keep INTEGER NOT NULL, -- In ten-thousandths
    reference TEXT NOT NULL, -- Of its rewards in the ledger
    -- The last standing that has its final rank. The player is NULL once all have.
    ranked_rating INTEGER NOT NULL,
    ranked_player TEXT,
    PRIMARY KEY (queue, number),
    UNIQUE (queue, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE season_rewards (
    queue TEXT NOT NULL,
    season INTEGER NOT NULL,
    place INTEGER NOT NULL, -- A player gets the first that their rank and battles reach
    last_rank INTEGER NOT NULL,
    min_battles INTEGER NOT NULL,
    assets TEXT NOT NULL, -- JSON
    PRIMARY KEY (queue, season, place)
) STRICT, WITHOUT ROWID;
