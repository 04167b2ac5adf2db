CREATE TABLE apps (
    id         TEXT PRIMARY KEY,
    secret     BLOB NOT NULL,
    name       TEXT NOT NULL,
    website    TEXT NOT NULL,
    redirects  TEXT NOT NULL, -- one a line
    scopes     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX apps_by_expiry ON apps (expires_at);

CREATE TABLE grants (
    login      TEXT NOT NULL,
    hash       BLOB NOT NULL,
    app_id     TEXT NOT NULL,
    app_name   TEXT NOT NULL,
    scopes     TEXT NOT NULL,
    generation INTEGER NOT NULL,
    created_at INTEGER NOT NULL, -- milliseconds since 1970
    is_code    INTEGER NOT NULL,
    redirect   TEXT NOT NULL,
    challenge  TEXT NOT NULL,
    PRIMARY KEY (login, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE markers (
    login      TEXT NOT NULL,
    timeline   TEXT NOT NULL,
    last_read  TEXT NOT NULL,
    version    INTEGER NOT NULL,
    updated_at INTEGER NOT NULL, -- milliseconds since 1970
    PRIMARY KEY (login, timeline)
) STRICT, WITHOUT ROWID;

CREATE TABLE account_numbers (
    number INTEGER PRIMARY KEY,
    login  TEXT NOT NULL
) STRICT;

CREATE INDEX account_numbers_by_login ON account_numbers (login);

CREATE TABLE uploads (
    login        TEXT NOT NULL,
    id           BLOB NOT NULL, -- as blog.PostID.SortKey writes it
    content_type TEXT NOT NULL,
    width        INTEGER NOT NULL,
    height       INTEGER NOT NULL,
    bytes        INTEGER NOT NULL,
    alt          TEXT NOT NULL,
    blurhash     TEXT NOT NULL,
    spare        INTEGER NOT NULL,
    post         TEXT NOT NULL,
    position     INTEGER NOT NULL,
    data         BLOB NOT NULL, -- last, so that reading the rest need not step over it
    PRIMARY KEY (login, id)
) STRICT;

CREATE INDEX uploads_by_age ON uploads (id);
