-- Adds the database `shard` to `main`. Each step keeps the better of two rows, so that doing it
-- twice changes nothing.

REPLACE INTO main.targets SELECT * FROM shard.targets;

-- On another machine the same file may be in another folder.
CREATE TABLE temp.file_keys AS
SELECT
    theirs.key AS their_key,
    coalesce(
        (SELECT ours.key FROM main.files AS ours WHERE ours.key = theirs.key),
        (
            SELECT min(ours.key) FROM main.files AS ours
            WHERE ours.hash = theirs.hash AND ours.name = theirs.name AND ours.shown = theirs.shown
        ),
        theirs.key
    ) AS our_key
FROM shard.files AS theirs;

REPLACE INTO main.files
SELECT
    file_keys.our_key, coalesce(ours.path, theirs.path) AS path, theirs.name,
    coalesce(ours.shown, theirs.shown) AS shown, theirs.hash, theirs.current
FROM shard.files AS theirs
INNER JOIN file_keys ON theirs.key = file_keys.their_key
LEFT JOIN main.files AS ours ON file_keys.our_key = ours.key;

INSERT OR IGNORE INTO main.sources SELECT * FROM shard.sources;

CREATE TABLE temp.newer AS
SELECT
    theirs.id, file_keys.our_key AS file, ours.id AS replaced,
    (SELECT coalesce(max(id), 0) FROM main.records) + theirs.id AS new_id
FROM shard.records AS theirs
INNER JOIN file_keys ON theirs.file = file_keys.their_key
LEFT JOIN main.records AS ours
    ON (ours.file, ours.name, ours.stream, ours.target_set)
        = (file_keys.our_key, theirs.name, theirs.stream, theirs.target_set)
WHERE ours.id IS NULL
    OR (theirs.compared, theirs.generated, theirs.status)
    > (ours.compared, ours.generated, ours.status);

DELETE FROM main.records WHERE id IN (SELECT replaced FROM newer);
DELETE FROM main.searches WHERE record IN (SELECT replaced FROM newer);
DELETE FROM main.tallies WHERE record IN (SELECT replaced FROM newer);
DELETE FROM main.hits WHERE record IN (SELECT replaced FROM newer);
DELETE FROM main.skips WHERE record IN (SELECT replaced FROM newer);
DELETE FROM main.routes WHERE record IN (SELECT replaced FROM newer);
DELETE FROM main.problems WHERE record IN (SELECT replaced FROM newer);

REPLACE INTO main.records
SELECT
    newer.new_id, newer.file, theirs.name, theirs.stream, theirs.target_set, theirs.status,
    theirs.reason, theirs.generated, theirs.compared, theirs.undefined, theirs.undecided,
    theirs.divergent, theirs.shapes, theirs.exact, theirs.bounded, theirs.unchecked,
    theirs.branches, theirs.lines, theirs.folded, theirs.folded_covered, theirs.folded_ways
FROM shard.records AS theirs INNER JOIN newer USING (id);

INSERT INTO main.searches
SELECT newer.new_id, theirs.state
FROM shard.searches AS theirs INNER JOIN newer ON theirs.record = newer.id;

INSERT INTO main.tallies
SELECT
    newer.new_id, theirs.target, theirs.compared, theirs.skipped, theirs.unconfirmed, theirs.loss,
    theirs.reason
FROM shard.tallies AS theirs INNER JOIN newer ON theirs.record = newer.id;

INSERT INTO main.hits
SELECT newer.new_id, theirs.finding, theirs.count
FROM shard.hits AS theirs INNER JOIN newer ON theirs.record = newer.id;

INSERT OR IGNORE INTO main.findings SELECT * FROM shard.findings;
INSERT OR IGNORE INTO main.shards SELECT * FROM shard.shards;
INSERT OR IGNORE INTO main.symptoms SELECT * FROM shard.symptoms;

DROP TABLE file_keys;
