CREATE FUNCTION json_or_null(written TEXT) RETURNS json LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN written::json;
EXCEPTION WHEN invalid_text_representation THEN
    RETURN NULL;
END $$;

CREATE FUNCTION roster_lineup(roster TEXT) RETURNS TEXT LANGUAGE sql IMMUTABLE
RETURN array_to_string(ARRAY(SELECT json_array_elements_text(roster::json -> 'lineup')), ' ');

CREATE FUNCTION has_roster_readers() RETURNS BOOLEAN LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM nodes WHERE schema_version < 2 AND heir IS NULL);

INSERT INTO instances (player, id, number, kind, is_gear, body, reference)
SELECT players.id, value ->> 'unit', ordinality, value ->> 'unit', 0, value::text, ''
FROM players, json_array_elements(json_or_null(roster) -> 'units') WITH ORDINALITY
WHERE value ->> 'unit' IS NOT NULL ON CONFLICT DO NOTHING;

UPDATE players SET lineup = roster_lineup(roster),
instances_made = json_array_length(roster::json -> 'units'),
roster = CASE WHEN (SELECT has_roster_readers()) THEN roster ELSE '' END
WHERE json_typeof(json_or_null(roster) -> 'units') = 'array';

-- Nodes of schema 1 run on while a cluster is upgraded one node at a time, and know only `roster`.
-- These two triggers carry each release's changes to the other. Such a node sees the first unit of
-- each kind, and leaves alone what it does not know of.
CREATE FUNCTION read_roster() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF json_or_null(NEW.roster) -> 'units' IS NULL THEN
        RETURN NULL;
    END IF;

    DELETE FROM instances WHERE player = NEW.id AND id = kind AND is_gear = 0 AND id NOT IN
    (SELECT value ->> 'unit' FROM json_array_elements(NEW.roster::json -> 'units'));
    INSERT INTO instances (player, id, number, kind, is_gear, body, reference)
    SELECT NEW.id, value ->> 'unit', NEW.instances_made + ordinality, value ->> 'unit', 0,
    value::text, '' FROM json_array_elements(NEW.roster::json -> 'units') WITH ORDINALITY
    ON CONFLICT (player, id) DO UPDATE SET body = (instances.body::jsonb - 'level' - 'name' - 'hp' -
    'stats' || excluded.body::jsonb)::text WHERE instances.kind = excluded.kind;

    UPDATE players SET lineup = roster_lineup(NEW.roster), instances_made = greatest(instances_made,
    (SELECT max(number) FROM instances WHERE player = NEW.id)) WHERE id = NEW.id;
    RETURN NULL;
END $$;

CREATE TRIGGER roster_moves_instances AFTER INSERT OR UPDATE OF roster ON players FOR EACH ROW
WHEN (NEW.roster <> '' AND pg_trigger_depth() = 0) EXECUTE FUNCTION read_roster();

CREATE FUNCTION write_roster() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    owner TEXT := to_jsonb(coalesce(NEW, OLD)) ->> TG_ARGV[0];
BEGIN
    UPDATE players SET roster = json_build_object(
        'units', ARRAY(SELECT body::json FROM instances WHERE player = owner AND id = kind
                       AND is_gear = 0 ORDER BY number),
        'lineup', ARRAY(SELECT listed FROM unnest(string_to_array(lineup, ' ')) WITH ORDINALITY
                        AS places (listed, place) JOIN instances ON player = owner
                        AND instances.id = listed AND kind = listed ORDER BY place))::text
    WHERE id = owner;
    RETURN NULL;
END $$;

CREATE TRIGGER instances_move_roster AFTER INSERT OR UPDATE OR DELETE ON instances FOR EACH ROW
WHEN (pg_trigger_depth() = 0 AND has_roster_readers()) EXECUTE FUNCTION write_roster('player');

CREATE TRIGGER lineup_moves_roster AFTER UPDATE OF lineup ON players FOR EACH ROW
WHEN (pg_trigger_depth() = 0 AND has_roster_readers()) EXECUTE FUNCTION write_roster('id');
