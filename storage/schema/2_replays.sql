-- Where every 32nd step of a battle is, so that a page of a replay is found without walking back
-- from the end.
CREATE TABLE step_marks (
    battle TEXT NOT NULL,
    step INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    PRIMARY KEY (battle, step)
) STRICT, WITHOUT ROWID;

INSERT INTO step_marks (battle, step, step_id)
WITH RECURSIVE chain (battle, id, previous, step) AS (
    SELECT battles.id, steps.id, steps.previous, steps.step
    FROM battles
    LEFT JOIN live_battles ON live_battles.id = battles.id
    JOIN steps ON steps.id = coalesce(live_battles.last_step, battles.last_step)
    WHERE steps.step >= 32 AND battles.setup IS NOT NULL
    UNION ALL
    SELECT chain.battle, steps.id, steps.previous, steps.step
    FROM chain JOIN steps ON steps.id = chain.previous
    WHERE chain.step > 32 AND chain.previous < chain.id
)
SELECT battle, step, id FROM chain WHERE step % 32 = 0
ON CONFLICT DO NOTHING;
