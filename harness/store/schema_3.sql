-- The table that format 3 adds. A reader of an earlier format makes it as a temporary one.

-- How many of a tally's cases also took each route.
CREATE TABLE routes (
    record INTEGER,
    target INTEGER,
    route TEXT,
    count INTEGER,
    PRIMARY KEY (record, target, route)
) WITHOUT ROWID;
