-- The tables are in the shape of cassandra/schema.cql, which explains the columns.

CREATE TABLE users (
    login            TEXT PRIMARY KEY,
    display_name     TEXT NOT NULL,
    bio              TEXT NOT NULL,
    admin            INTEGER NOT NULL,
    standing         TEXT NOT NULL,
    password_hash    TEXT NOT NULL,
    token_generation INTEGER NOT NULL,
    spared_token     BLOB NOT NULL,
    revision         INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
    login      TEXT NOT NULL,
    hash       BLOB NOT NULL,
    generation INTEGER NOT NULL,
    expires_at INTEGER NOT NULL, -- milliseconds since 1970
    PRIMARY KEY (login, hash)
) STRICT, WITHOUT ROWID;

CREATE INDEX tokens_by_expiry ON tokens (expires_at);

CREATE TABLE subscriptions (
    login_from TEXT NOT NULL,
    login_to   TEXT NOT NULL,
    PRIMARY KEY (login_from, login_to)
) STRICT, WITHOUT ROWID;

CREATE INDEX followers ON subscriptions (login_to, login_from);

CREATE TABLE images (
    login    TEXT NOT NULL,
    ts       BLOB NOT NULL, -- the id as blog.PostID.SortKey writes it
    caption  TEXT NOT NULL,
    alts     TEXT NOT NULL, -- JSON
    pictures TEXT NOT NULL, -- JSON
    media    TEXT NOT NULL,
    deleted  INTEGER NOT NULL,
    PRIMARY KEY (login, ts)
) STRICT, WITHOUT ROWID;

CREATE TABLE image_data (
    login     TEXT NOT NULL,
    ts        BLOB NOT NULL,
    position  INTEGER NOT NULL,
    rendition TEXT NOT NULL,
    data      BLOB NOT NULL,
    PRIMARY KEY (login, ts, position, rendition)
) STRICT;

CREATE TABLE site (
    id            TEXT NOT NULL,
    restored_from TEXT NOT NULL
) STRICT;

INSERT INTO site VALUES (lower(hex(randomblob(16))), '');
