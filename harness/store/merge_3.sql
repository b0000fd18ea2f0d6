-- Follows merge.sql, for a shard that has the table of schema_3.sql.

INSERT INTO main.routes
SELECT newer.new_id, theirs.target, theirs.route, theirs.count
FROM shard.routes AS theirs INNER JOIN newer ON theirs.record = newer.id;
