-- These hold the JSON compressed, and the column that each is named after is then ''. PostgreSQL
-- keeps the text, which its queries look into and nodes of an earlier release read.
ALTER TABLE battles ADD packed_setup BLOB;
ALTER TABLE battles ADD packed_terms BLOB;
ALTER TABLE results ADD packed_body BLOB;
