-- The tables of campaign.sqlite in format 1. A change needs a new FORMAT in open.c, and a
-- script such as schema_2.sql.

-- A row that is not `current` has been superseded, and so have its results.
CREATE TABLE targets (
    key INTEGER PRIMARY KEY, -- Of the id, the driver's version, the options and the variables.
    id TEXT NOT NULL,
    place TEXT,
    platform TEXT,
    device TEXT,
    driver TEXT,
    compile_only INTEGER,
    usable INTEGER,
    error TEXT,
    current INTEGER
);

CREATE TABLE files (
    key INTEGER PRIMARY KEY, -- Of the first path and the hash.
    path TEXT NOT NULL, -- Absolute, where there is a file.
    name TEXT NOT NULL, -- Without its folder.
    shown TEXT NOT NULL, -- As the user wrote it.
    hash INTEGER,
    current INTEGER
);
CREATE INDEX files_by_path ON files (path);
CREATE INDEX files_by_hash ON files (hash);

CREATE TABLE sources (hash INTEGER PRIMARY KEY, text TEXT);

-- A KernelRecord.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,
    name TEXT NOT NULL,
    stream TEXT NOT NULL,
    target_set INTEGER NOT NULL,
    status INTEGER, -- A KernelStatus.
    reason TEXT,
    generated INTEGER,
    compared INTEGER,
    undefined INTEGER,
    undecided INTEGER,
    divergent INTEGER,
    shapes INTEGER,
    exact INTEGER,
    bounded INTEGER,
    unchecked INTEGER,
    branches BLOB,
    lines BLOB,
    folded INTEGER NOT NULL DEFAULT 0, -- How many kernels were added into it: see fold.c.
    folded_covered INTEGER NOT NULL DEFAULT 0, -- Their ways of branches.
    folded_ways INTEGER NOT NULL DEFAULT 0,
    UNIQUE (file, name, stream, target_set)
);

-- From search_save(). They are large, and so apart from what totals read.
CREATE TABLE searches (record INTEGER PRIMARY KEY, state BLOB);

CREATE TABLE tallies (
    record INTEGER,
    target INTEGER,
    compared INTEGER,
    skipped INTEGER,
    unconfirmed INTEGER,
    loss INTEGER,
    reason TEXT,
    PRIMARY KEY (record, target)
) WITHOUT ROWID;

CREATE TABLE hits (
    record INTEGER,
    finding TEXT,
    count INTEGER,
    PRIMARY KEY (record, finding)
) WITHOUT ROWID;

CREATE TABLE findings (
    id TEXT,
    target INTEGER,
    kind TEXT,
    file TEXT,
    kernel TEXT,
    summary TEXT,
    caveats INTEGER,
    picture TEXT,
    PRIMARY KEY (id, target)
) WITHOUT ROWID;

CREATE TABLE symptoms (
    target INTEGER,
    symptom TEXT,
    finding TEXT,
    PRIMARY KEY (target, symptom)
) WITHOUT ROWID;

CREATE TABLE shards (count INTEGER, number INTEGER, PRIMARY KEY (count, number)) WITHOUT ROWID;

CREATE TABLE progress (seconds REAL, compared INTEGER, covered INTEGER, findings INTEGER);
