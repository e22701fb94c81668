-- Nothing else changes rating_counts.
CREATE TRIGGER standing_added AFTER INSERT ON standings BEGIN
    INSERT INTO rating_counts (queue, season, rating, writer, players)
    SELECT NEW.queue, NEW.season, NEW.rating, 0, 1 WHERE NEW.hidden_until = 0 AND NOT EXISTS
    (SELECT 1 FROM ended_seasons WHERE queue = NEW.queue AND number = NEW.season)
    ON CONFLICT DO UPDATE SET players = players + excluded.players;
END;

CREATE TRIGGER standing_moved AFTER UPDATE OF rating, hidden_until ON standings BEGIN
    INSERT INTO rating_counts (queue, season, rating, writer, players)
    SELECT OLD.queue, OLD.season, OLD.rating, 0, -1 WHERE OLD.hidden_until = 0 AND NOT EXISTS
    (SELECT 1 FROM ended_seasons WHERE queue = OLD.queue AND number = OLD.season)
    ON CONFLICT DO UPDATE SET players = players + excluded.players;
    INSERT INTO rating_counts (queue, season, rating, writer, players)
    SELECT NEW.queue, NEW.season, NEW.rating, 0, 1 WHERE NEW.hidden_until = 0 AND NOT EXISTS
    (SELECT 1 FROM ended_seasons WHERE queue = NEW.queue AND number = NEW.season)
    ON CONFLICT DO UPDATE SET players = players + excluded.players;
END;

CREATE TRIGGER standing_removed AFTER DELETE ON standings BEGIN
    INSERT INTO rating_counts (queue, season, rating, writer, players)
    SELECT OLD.queue, OLD.season, OLD.rating, 0, -1 WHERE OLD.hidden_until = 0 AND NOT EXISTS
    (SELECT 1 FROM ended_seasons WHERE queue = OLD.queue AND number = OLD.season)
    ON CONFLICT DO UPDATE SET players = players + excluded.players;
END;
