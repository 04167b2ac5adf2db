-- Ids are as blog.PostID.SortKey writes them, and all zeros for none.

ALTER TABLE users ADD COLUMN avatar TEXT NOT NULL DEFAULT '';

CREATE TABLE avatars (
    login TEXT PRIMARY KEY,
    data  BLOB NOT NULL
) STRICT;

CREATE TABLE likes (
    author TEXT NOT NULL,
    ts     BLOB NOT NULL,
    login  TEXT NOT NULL,
    at     INTEGER NOT NULL, -- microseconds since 1970
    PRIMARY KEY (author, ts, login)
) STRICT, WITHOUT ROWID;

CREATE INDEX likes_by_user ON likes (login, ts);

CREATE TABLE comments (
    author TEXT NOT NULL,
    ts     BLOB NOT NULL,
    id     BLOB NOT NULL,
    login  TEXT NOT NULL, -- empty once the comment is deleted
    text   TEXT NOT NULL,
    PRIMARY KEY (author, ts, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX comments_by_user ON comments (login);

CREATE TABLE counts (
    login   TEXT NOT NULL,
    ts      BLOB NOT NULL,
    counted TEXT NOT NULL,
    number  INTEGER NOT NULL,
    began   INTEGER NOT NULL, -- microseconds since 1970
    PRIMARY KEY (login, ts, counted)
) STRICT, WITHOUT ROWID;

CREATE TABLE notifications (
    recipient TEXT NOT NULL,
    id        BLOB NOT NULL,
    sender    TEXT NOT NULL,
    type      TEXT NOT NULL,
    author    TEXT NOT NULL,
    ts        BLOB NOT NULL,
    comment   BLOB NOT NULL,
    PRIMARY KEY (recipient, id),
    UNIQUE (author, ts, comment, sender, type, recipient)
) STRICT, WITHOUT ROWID;

CREATE INDEX notifications_by_age ON notifications (id);

CREATE TABLE read_marks (
    login   TEXT PRIMARY KEY,
    through BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE tags (
    tag    TEXT NOT NULL,
    ts     BLOB NOT NULL,
    author TEXT NOT NULL,
    PRIMARY KEY (tag, ts, author)
) STRICT, WITHOUT ROWID;
