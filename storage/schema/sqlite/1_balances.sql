-- Nothing else changes a balance. An upsert would bring back the copying that INSERT OR FAIL saves.
CREATE TRIGGER ledger_moves_balance AFTER INSERT ON ledger BEGIN
    INSERT INTO balances (player, asset, amount) VALUES (NEW.player, NEW.asset, 0)
    ON CONFLICT DO NOTHING;
    UPDATE balances SET amount = amount + NEW.amount
    WHERE player = NEW.player AND asset = NEW.asset;
END;
