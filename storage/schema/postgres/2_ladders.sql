CREATE FUNCTION count_standing(counted standings, change BIGINT) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO rating_counts (queue, season, rating, writer, players)
    SELECT counted.queue, counted.season, counted.rating,
        coalesce(nullif(current_setting('turnstone.node', true), ''), '0')::BIGINT, change
    WHERE counted.hidden_until = 0 AND NOT EXISTS
    (SELECT FROM ended_seasons WHERE queue = counted.queue AND number = counted.season)
    ON CONFLICT (queue, season, rating, writer)
    DO UPDATE SET players = rating_counts.players + excluded.players;
END $$;

-- The side of an insertion or deletion that is NULL counts for nothing.
CREATE FUNCTION move_standing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM count_standing(OLD, -1), count_standing(NEW, 1);
    RETURN NULL;
END $$;

CREATE TRIGGER standings_move_counts
AFTER INSERT OR DELETE OR UPDATE OF rating, hidden_until ON standings
FOR EACH ROW EXECUTE FUNCTION move_standing();
