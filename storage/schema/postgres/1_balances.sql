CREATE FUNCTION move_balance() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO balances (player, asset, amount) VALUES (NEW.player, NEW.asset, NEW.amount)
    ON CONFLICT (player, asset) DO UPDATE SET amount = balances.amount + excluded.amount;
    RETURN NULL;
END $$;

-- Nothing else changes a balance.
CREATE TRIGGER ledger_moves_balance AFTER INSERT ON ledger
FOR EACH ROW EXECUTE FUNCTION move_balance();
