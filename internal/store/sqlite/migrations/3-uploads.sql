-- A table of its own, since changing a row of uploads rewrites its bytes.
CREATE TABLE upload_claims (
    login TEXT NOT NULL,
    id    BLOB NOT NULL,
    claim TEXT NOT NULL,
    PRIMARY KEY (login, id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER a_claim_goes_with_its_upload AFTER DELETE ON uploads BEGIN
    DELETE FROM upload_claims WHERE login = old.login AND id = old.id;
END;

UPDATE uploads SET alt = '', blurhash = '' WHERE post != '';
