CREATE TABLE imports (
    login  TEXT PRIMARY KEY,
    job    INTEGER NOT NULL,
    status TEXT NOT NULL -- JSON
) STRICT;
