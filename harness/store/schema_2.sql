-- The tables that format 2 adds to schema.sql. A reader of format 1 makes them as temporary ones.

-- The Skips of each tally.
CREATE TABLE skips (
    record INTEGER,
    target INTEGER,
    reason TEXT,
    count INTEGER,
    PRIMARY KEY (record, target, reason)
) WITHOUT ROWID;

-- A Problem of a record's kernel.
CREATE TABLE problems (
    record INTEGER,
    number INTEGER,
    kind TEXT,
    file TEXT,
    line INTEGER,
    cases INTEGER,
    cause INTEGER,
    weight INTEGER,
    message TEXT,
    example TEXT,
    PRIMARY KEY (record, number)
) WITHOUT ROWID;

-- Where OUT was when it was last written: see files.c.
CREATE TABLE home (path TEXT);
