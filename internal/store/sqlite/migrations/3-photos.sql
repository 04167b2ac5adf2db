ALTER TABLE images ADD COLUMN trashed_at INTEGER NOT NULL DEFAULT 0; -- milliseconds since 1970
CREATE INDEX trash ON images (trashed_at) WHERE trashed_at > 0 AND NOT deleted;

ALTER TABLE users ADD COLUMN photo_details INTEGER; -- none until the user has chosen
ALTER TABLE uploads ADD COLUMN picture TEXT NOT NULL DEFAULT ''; -- JSON

ALTER TABLE site ADD COLUMN backed_up_at INTEGER NOT NULL DEFAULT 0; -- seconds since 1970
ALTER TABLE site ADD COLUMN file_check TEXT NOT NULL DEFAULT '';     -- JSON
