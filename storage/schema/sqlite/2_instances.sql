INSERT INTO instances (player, id, number, kind, is_gear, body, reference)
SELECT players.id, value ->> 'unit', key + 1, value ->> 'unit', 0, value, ''
FROM players, json_each(iif(json_valid(roster), roster, '{}'), '$.units')
WHERE type = 'object' AND value ->> 'unit' IS NOT NULL ON CONFLICT DO NOTHING;

UPDATE players SET roster = '', instances_made = json_array_length(roster, '$.units'),
lineup = coalesce((SELECT group_concat(value, ' ') FROM json_each(roster, '$.lineup')), '')
WHERE iif(json_valid(roster), json_type(roster, '$.units'), '') = 'array';
