-- The seats of schema 1's battles that neither a history nor the ledger leads to.
INSERT INTO unlisted_battles (player, battle)
SELECT seat ->> 'id', battles.id
FROM battles, json_array_elements(json_or_null(terms) -> 'players') seat
WHERE seat ->> 'id' NOT LIKE 'bot:%'
AND NOT EXISTS (SELECT 1 FROM history WHERE battle = battles.id AND player = seat ->> 'id')
ON CONFLICT DO NOTHING;
