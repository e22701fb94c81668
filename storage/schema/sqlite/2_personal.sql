-- The seats of schema 1's battles that neither a history nor the ledger leads to.
INSERT OR IGNORE INTO unlisted_battles (player, battle)
SELECT seat.value ->> 'id', battles.id
FROM battles, json_each(CASE WHEN json_valid(terms) THEN terms END, '$.players') AS seat
WHERE seat.value ->> 'id' NOT LIKE 'bot:%'
AND NOT EXISTS (SELECT 1 FROM history WHERE battle = battles.id AND player = seat.value ->> 'id');
