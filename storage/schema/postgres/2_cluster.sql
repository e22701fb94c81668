-- A table that is published for logical replication can be updated only if it has a primary key.
ALTER TABLE turnstone_schema ADD PRIMARY KEY (version);
ALTER TABLE results DROP CONSTRAINT results_battle_key, ADD PRIMARY KEY (battle);

-- A node's connection is the one that holds the advisory lock with its number. A backend's process
-- id would not do, since a pooler hands a dead node's backend to its next client.
CREATE VIEW node_connections AS
SELECT objid::BIGINT AS node, pid FROM pg_locks
WHERE locktype = 'advisory' AND granted AND classid = 'nodes'::regclass AND objsubid = 2
AND database = (SELECT oid FROM pg_database WHERE datname = current_database());

-- Ends the node's earlier connection, and returns when that can commit nothing more.
CREATE FUNCTION become_node_connection() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_terminate_backend(pid) FROM node_connections WHERE node = this_node();
    PERFORM pg_advisory_lock('nodes'::regclass::oid::INTEGER, this_node()::INTEGER);
END $$;

-- One that is still sending statements is only slow. Ending its transaction would make it send the
-- same again, for ever.
CREATE OR REPLACE VIEW lapsed_nodes AS
SELECT nodes.id, activity.pid FROM nodes LEFT JOIN node_connections ON node = nodes.id
LEFT JOIN pg_stat_activity AS activity USING (pid)
WHERE greatest(renewed_at, activity.query_start) + lease < clock_timestamp();

-- The latest schema that the node's release knows.
ALTER TABLE nodes ADD schema_version BIGINT NOT NULL DEFAULT 1;

-- A node cannot read the battles of a later release, and would abort them. Adopting begins with
-- deleting a row here, so this rule also binds releases that do not know of it.
CREATE FUNCTION keep_from_earlier_releases() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM nodes WHERE id::TEXT = current_setting('turnstone.node', true)
    AND schema_version < OLD.schema_version;
    RETURN CASE WHEN NOT FOUND THEN OLD END;
END $$;

CREATE TRIGGER nodes_outlast_earlier_releases BEFORE DELETE ON nodes
FOR EACH ROW EXECUTE FUNCTION keep_from_earlier_releases();
