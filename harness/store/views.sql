-- A campaign's totals. The records of one stream are the same cases on different sets of targets,
-- so the one that got furthest counts; and then the streams add up.

CREATE VIEW temp.fresh_records AS
SELECT records.* FROM records
INNER JOIN files ON records.file = files.key
WHERE files.current AND NOT EXISTS (
    SELECT 1 FROM tallies
    INNER JOIN targets ON tallies.target = targets.key
    WHERE tallies.record = records.id AND NOT targets.current
);

-- A stream that is here both whole and in parts, or is cut in two ways, counts in the form that got
-- furthest.
CREATE VIEW temp.forms AS
SELECT
    id, file, name, compared, substr(stream, 1, instr(stream || '/', '/') - 1) AS whole,
    substr(stream, instr(stream || ' of ', ' of ')) AS cut
FROM fresh_records;

CREATE VIEW temp.outdone_records AS
WITH ranks AS (
    SELECT
        file, name, whole, cut,
        rank() OVER (PARTITION BY file, name, whole ORDER BY sum(compared) DESC, cut) AS place
    FROM forms
    GROUP BY file, name, whole, cut
)

SELECT forms.id FROM forms
INNER JOIN ranks USING (file, name, whole, cut)
WHERE ranks.place > 1;

CREATE VIEW temp.current_records AS
SELECT * FROM fresh_records WHERE id NOT IN (SELECT id FROM outdone_records);

-- Beside one max(), SQLite takes the other columns from the row that has it.
CREATE VIEW temp.stream_totals AS
SELECT
    file, name, stream, status, reason, compared, undefined, undecided, divergent, shapes,
    exact, bounded, unchecked, branches, folded, folded_covered, folded_ways,
    max(compared * 16 + status) AS progress
FROM current_records
GROUP BY file, name, stream;

-- Each part of a stream knows the shapes of the whole stream.
CREATE VIEW temp.kernel_totals AS
SELECT
    file, name, max(status) AS status, reason, sum(compared) AS compared,
    sum(undefined) AS undefined, sum(undecided) AS undecided, sum(divergent) AS divergent,
    sum(shapes) AS shapes, sum(exact) AS exact, sum(bounded) AS bounded,
    sum(unchecked) AS unchecked, max(sum(folded), 1) AS kernels,
    bit_count(bit_union(branches)) + sum(folded_covered) AS covered,
    2 * coalesce(length(bit_union(branches)), 0) + sum(folded_ways) AS ways
FROM (
    SELECT
        file, name, max(status) AS status, reason, sum(compared) AS compared,
        sum(undefined) AS undefined, sum(undecided) AS undecided, sum(divergent) AS divergent,
        iif(sum(folded), sum(shapes), cast(avg(shapes) AS INTEGER)) AS shapes,
        sum(exact) AS exact, sum(bounded) AS bounded, sum(unchecked) AS unchecked,
        bit_union(branches) AS branches, sum(folded) AS folded,
        sum(folded_covered) AS folded_covered, sum(folded_ways) AS folded_ways
    FROM stream_totals
    GROUP BY file, name, substr(stream, 1, instr(stream || '/', '/') - 1)
)
GROUP BY file, name;

CREATE VIEW temp.stream_tallies AS
SELECT
    tallies.record, tallies.target AS target_key, records.file, records.name, targets.id AS target,
    max(tallies.compared) AS compared, tallies.skipped, tallies.unconfirmed, tallies.reason
FROM records
INNER JOIN files ON records.file = files.key
INNER JOIN tallies ON records.id = tallies.record
INNER JOIN targets ON tallies.target = targets.key
WHERE files.current AND targets.current AND records.id NOT IN (SELECT id FROM outdone_records)
GROUP BY records.file, records.name, records.stream, targets.id;

CREATE VIEW temp.tally_totals AS
SELECT
    file, name, target, sum(compared) AS compared, sum(skipped) AS skipped,
    sum(unconfirmed) AS unconfirmed, max(reason) AS reason
FROM stream_tallies
GROUP BY file, name, target;

-- A tally of format 1 has no skips, and only its latest reason.
CREATE VIEW temp.skip_totals AS
SELECT
    tally.target, tally.name = '' AS is_build, coalesce(skips.reason, tally.reason, '') AS why,
    sum(coalesce(skips.count, tally.skipped)) AS count
FROM stream_tallies AS tally
LEFT JOIN skips ON tally.record = skips.record AND tally.target_key = skips.target
WHERE tally.skipped
GROUP BY tally.target, is_build, why;

CREATE VIEW temp.route_totals AS
SELECT tally.target, routes.route, sum(routes.count) AS count
FROM stream_tallies AS tally
INNER JOIN routes ON tally.record = routes.record AND tally.target_key = routes.target
GROUP BY tally.target, routes.route;

-- Each part of a stream knows the problems of the whole stream.
CREATE VIEW temp.problem_totals AS
SELECT key, name, kind, file, line, sum(cases) AS cases, min(cause) AS cause, message, example
FROM (
    SELECT
        records.file AS key, records.name, problems.kind, problems.file, problems.line,
        max(problems.cases) AS cases, problems.cause, problems.message, problems.example
    FROM current_records AS records
    INNER JOIN problems ON records.id = problems.record
    GROUP BY
        records.file, records.name, problems.kind, problems.file, problems.line,
        substr(records.stream, 1, instr(records.stream || '/', '/') - 1)
)
GROUP BY key, name, kind, file, line;

-- What the folders in OUT/findings say of themselves: see folders.c.
CREATE TABLE temp.folders (
    id TEXT PRIMARY KEY,
    kind TEXT,
    target TEXT,
    file TEXT,
    kernel TEXT,
    hits INTEGER,
    summary TEXT,
    caveats INTEGER
);

-- The findings that current records have hit, and those of which no record knows.
CREATE VIEW temp.finding_totals AS
SELECT id, kind, target, min(file) AS file, kernel, sum(hits) AS hits, summary, caveats
FROM (
    SELECT
        findings.id, findings.kind, targets.id AS target, findings.file, findings.kernel,
        max(hits.count) AS hits, findings.summary, findings.caveats
    FROM hits
    INNER JOIN records ON hits.record = records.id
    INNER JOIN files ON records.file = files.key
    INNER JOIN findings ON hits.finding = findings.id
    INNER JOIN tallies ON records.id = tallies.record AND findings.target = tallies.target
    INNER JOIN targets ON findings.target = targets.key
    WHERE files.current AND targets.current AND records.id NOT IN (SELECT id FROM outdone_records)
    GROUP BY findings.id, records.file, records.name, records.stream
)
GROUP BY id
UNION ALL
SELECT * FROM folders WHERE id NOT IN (SELECT finding FROM hits);
