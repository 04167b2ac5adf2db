ALTER TABLE users ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN only_chosen INTEGER NOT NULL DEFAULT 0;

CREATE TABLE bells (
    login_from TEXT NOT NULL,
    login_to   TEXT NOT NULL,
    PRIMARY KEY (login_from, login_to)
) STRICT, WITHOUT ROWID;

CREATE INDEX bells_incoming ON bells (login_to, login_from);

CREATE TABLE devices (
    login   TEXT NOT NULL,
    id      BLOB NOT NULL,
    details TEXT NOT NULL, -- JSON
    PRIMARY KEY (login, id)
) STRICT;

CREATE TABLE albums (
    login    TEXT NOT NULL,
    id       BLOB NOT NULL,
    title    TEXT NOT NULL,
    shared   INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    PRIMARY KEY (login, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE album_posts (
    login  TEXT NOT NULL,
    album  BLOB NOT NULL,
    ts     BLOB NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (login, album, ts, author)
) STRICT, WITHOUT ROWID;

CREATE INDEX album_posts_by_author ON album_posts (author, ts);
