ALTER TABLE users ADD COLUMN private          INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN reserved_for     TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN reset_code       BLOB NOT NULL DEFAULT x'';
ALTER TABLE users ADD COLUMN reset_expires_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN gateway_id       BLOB NOT NULL DEFAULT x'';

ALTER TABLE images ADD COLUMN undone  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE images ADD COLUMN receipt TEXT NOT NULL DEFAULT '';

ALTER TABLE site ADD COLUMN oldest_to_serve INTEGER NOT NULL DEFAULT 0;
ALTER TABLE site ADD COLUMN derived_version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE site ADD COLUMN secret          TEXT NOT NULL DEFAULT '';
UPDATE site SET secret = hex(randomblob(32));

CREATE TABLE bindings (
    gateway_id BLOB PRIMARY KEY,
    login      TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE invites (
    id         TEXT PRIMARY KEY,
    hash       BLOB NOT NULL,
    uses       INTEGER NOT NULL,
    used       INTEGER NOT NULL,
    expires_at INTEGER NOT NULL, -- milliseconds since 1970
    revision   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE requests (
    login_from TEXT NOT NULL,
    login_to   TEXT NOT NULL,
    PRIMARY KEY (login_from, login_to)
) STRICT, WITHOUT ROWID;

CREATE INDEX requests_incoming ON requests (login_to, login_from);

CREATE TABLE blocks (
    login_from TEXT NOT NULL,
    login_to   TEXT NOT NULL,
    PRIMARY KEY (login_from, login_to)
) STRICT, WITHOUT ROWID;

CREATE INDEX blocks_incoming ON blocks (login_to, login_from);

CREATE TABLE mutes (
    login_from TEXT NOT NULL,
    login_to   TEXT NOT NULL,
    PRIMARY KEY (login_from, login_to)
) STRICT, WITHOUT ROWID;

CREATE INDEX mutes_incoming ON mutes (login_to, login_from);

CREATE TABLE reports (
    id          BLOB PRIMARY KEY, -- as blog.PostID.SortKey writes it
    reporter    TEXT NOT NULL,
    accused     TEXT NOT NULL,
    post_author TEXT NOT NULL,
    post        TEXT NOT NULL,
    comment     TEXT NOT NULL,
    reason      TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE activity (
    period TEXT NOT NULL,
    minute INTEGER NOT NULL,
    media  TEXT NOT NULL,
    writer TEXT NOT NULL,
    posts  INTEGER NOT NULL,
    bytes  INTEGER NOT NULL,
    PRIMARY KEY (period, minute, media, writer)
) STRICT, WITHOUT ROWID;
