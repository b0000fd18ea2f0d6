-- Follows merge.sql, for a shard that has the tables of schema_2.sql.

INSERT INTO main.skips
SELECT newer.new_id, theirs.target, theirs.reason, theirs.count
FROM shard.skips AS theirs INNER JOIN newer ON theirs.record = newer.id;

INSERT INTO main.problems
SELECT
    newer.new_id, theirs.number, theirs.kind, theirs.file, theirs.line, theirs.cases, theirs.cause,
    theirs.weight, theirs.message, theirs.example
FROM shard.problems AS theirs INNER JOIN newer ON theirs.record = newer.id;
