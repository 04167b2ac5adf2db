CREATE TABLE tasks (
    due      INTEGER NOT NULL, -- milliseconds since 1970
    id       BLOB NOT NULL,
    event    TEXT NOT NULL,    -- JSON
    failures INTEGER NOT NULL,
    PRIMARY KEY (due, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE jobs (
    name     TEXT PRIMARY KEY,
    due      INTEGER NOT NULL,
    cursor   TEXT NOT NULL,
    revision INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
