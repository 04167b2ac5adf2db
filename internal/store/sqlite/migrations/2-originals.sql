-- Where a post's untouched uploads are kept and what they are, as JSON; empty if they are not.
ALTER TABLE images ADD COLUMN originals TEXT NOT NULL DEFAULT '';
