ALTER TABLE images ADD COLUMN uri TEXT NOT NULL DEFAULT ''; -- of a post from another server
ALTER TABLE images ADD COLUMN repost_of TEXT NOT NULL DEFAULT ''; -- the id and the author of the post that this row only passes on

CREATE INDEX reposts ON images (repost_of, login) WHERE repost_of != '';

-- People on other servers, whose logins are name@host.
CREATE TABLE remote_users (
    login        TEXT PRIMARY KEY,
    display_name TEXT NOT NULL,
    bio          TEXT NOT NULL,
    avatar       TEXT NOT NULL,
    joined_at    INTEGER NOT NULL,
    standing     TEXT NOT NULL,
    reserved_for TEXT NOT NULL,
    revision     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What federation remembers.
CREATE TABLE records (
    shelf      TEXT NOT NULL,
    name       TEXT NOT NULL,
    body       TEXT NOT NULL, -- JSON
    owner      TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (shelf, name)
) STRICT;
