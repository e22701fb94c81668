-- Nothing else changes a balance.
CREATE TRIGGER ledger_moves_balance AFTER INSERT ON ledger BEGIN
    INSERT INTO balances (player, asset, amount) VALUES (NEW.player, NEW.asset, NEW.amount)
    ON CONFLICT DO UPDATE SET amount = amount + excluded.amount;
END;
