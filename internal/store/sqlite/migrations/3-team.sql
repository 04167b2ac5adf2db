ALTER TABLE users ADD COLUMN moderator INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN joined_at INTEGER NOT NULL DEFAULT 0; -- seconds since 1970
ALTER TABLE users ADD COLUMN trusted INTEGER NOT NULL DEFAULT 0;

ALTER TABLE images ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
CREATE INDEX held ON images (ts) WHERE held AND NOT deleted;

CREATE TABLE applications (
    shape         TEXT PRIMARY KEY, -- of the login, which keeps lookalikes out
    id            BLOB NOT NULL UNIQUE,
    login         TEXT NOT NULL,
    reason        TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    gateway_id    BLOB NOT NULL,
    display_name  TEXT NOT NULL
) STRICT;

CREATE TABLE service_keys (
    name       TEXT PRIMARY KEY,
    hash       BLOB NOT NULL,
    created_at INTEGER NOT NULL -- seconds since 1970
) STRICT, WITHOUT ROWID;

CREATE TABLE audit (
    id      BLOB PRIMARY KEY,
    actor   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE documents (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
) STRICT;
