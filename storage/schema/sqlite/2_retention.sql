-- Frees the pages of the battles that have been pruned, as prune.c does.
REPLACE INTO battles SELECT * FROM battles WHERE setup IS NULL;
