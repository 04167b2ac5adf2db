-- Derived from users, so that a count leaves them out without reading each user.
CREATE TABLE suspensions (
    login TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- What a report is about, as it was when it was reported.
CREATE TABLE evidence (
    report       BLOB PRIMARY KEY,
    display_name TEXT NOT NULL,
    text         TEXT NOT NULL
) STRICT;

CREATE TABLE evidence_images (
    report   BLOB NOT NULL,
    position INTEGER NOT NULL,
    alt      TEXT NOT NULL,
    data     BLOB NOT NULL,
    PRIMARY KEY (report, position)
) STRICT;

CREATE TRIGGER evidence_goes_with_its_report AFTER DELETE ON reports BEGIN
    DELETE FROM evidence WHERE report = old.id;
    DELETE FROM evidence_images WHERE report = old.id;
END;
