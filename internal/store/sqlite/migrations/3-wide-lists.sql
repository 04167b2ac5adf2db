-- Everyone.
CREATE INDEX listed ON images (ts) WHERE visibility = 'public' AND NOT deleted AND trashed_at = 0 AND uri = '';

-- The words by whose start people are found. It is derived from users.
CREATE TABLE terms (
    kind  TEXT NOT NULL,
    word  TEXT NOT NULL,
    login TEXT NOT NULL,
    name  TEXT NOT NULL,
    PRIMARY KEY (kind, word, login)
) STRICT, WITHOUT ROWID;

CREATE INDEX terms_by_user ON terms (login);

-- The sum of an author's older posts. A write to one of those empties it.
CREATE TABLE checkpoints (
    login     TEXT PRIMARY KEY,
    inventory TEXT NOT NULL,   -- JSON
    written   INTEGER NOT NULL -- microseconds since 1970; the latest wins
) STRICT;
