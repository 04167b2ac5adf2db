CREATE TABLE IF NOT EXISTS users (
    login            text PRIMARY KEY,
    display_name     text,
    bio              text,
    admin            boolean,
    standing         text,
    password_hash    text,
    token_generation bigint,
    spared_token     blob,
    revision         bigint
);
CREATE TABLE IF NOT EXISTS tokens (
    login      text,
    hash       blob,
    generation bigint,
    expires_at timestamp,
    PRIMARY KEY ((login), hash)
);
CREATE TABLE IF NOT EXISTS subscriptions (
    login_from text,
    login_to   text,
    PRIMARY KEY ((login_from), login_to)
);
CREATE TABLE IF NOT EXISTS followers (
    login_to   text,
    login_from text,
    PRIMARY KEY ((login_to), login_from)
);
CREATE TYPE IF NOT EXISTS picture (
    content_type           text,
    width                  int,
    height                 int,
    bytes                  int,
    thumbnail_content_type text,
    thumbnail_width        int,
    thumbnail_height       int,
    thumbnail_bytes        int,
    blurhash               text
);
CREATE TABLE IF NOT EXISTS images (
    login    text,
    ts       timeuuid,
    caption  text,
    alts     frozen<list<text>>,
    pictures frozen<list<frozen<picture>>>,
    media    text,
    deleted  boolean,
    PRIMARY KEY ((login), ts)
) WITH CLUSTERING ORDER BY (ts DESC);
CREATE TABLE IF NOT EXISTS image_data (
    login     text,
    ts        timeuuid,
    position  int,
    rendition text,
    data      blob,
    PRIMARY KEY ((login), ts, position, rendition)
) WITH CLUSTERING ORDER BY (ts DESC, position ASC, rendition ASC);
CREATE TABLE IF NOT EXISTS site (
    name           text PRIMARY KEY,
    id             uuid,
    schema_version int,
    restored_from  text
);
INSERT INTO users JSON '{"login": "gone", "admin": false, "bio": "", "display_name": "", "password_hash": "", "revision": 265921435894714389, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "deleted", "token_generation": 0}';
INSERT INTO users JSON '{"login": "мария", "admin": false, "bio": "", "display_name": "", "password_hash": "", "revision": 5022798595263485523, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "active", "token_generation": 0}';
INSERT INTO users JSON '{"login": "sam", "admin": false, "bio": "", "display_name": "", "password_hash": "", "revision": 6498636761743144912, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "suspended", "token_generation": 1}';
INSERT INTO users JSON '{"login": "ada", "admin": true, "bio": "Counts things.", "display_name": "Ada L.", "password_hash": "$argon2id$v=19$m=19456,t=2,p=1$a4V2OhglEPiPTAZ78G3sCw$+2OCtaHicdGXc5uEw0/swlJb4SCh4O9Q6txbk5RZxPs", "revision": 718003996616982267, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "active", "token_generation": 0}';
INSERT INTO tokens JSON '{"login": "ada", "hash": "0x0ce60e74ec77271a9b0e4f6faf9493b3b39e9a61ffb49c8af132ddb02bf395a7", "expires_at": "2027-01-24 20:16:02.311Z", "generation": 0}';
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "ada"}';
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "sam"}';
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "мария"}';
INSERT INTO followers JSON '{"login_to": "мария", "login_from": "ada"}';
INSERT INTO followers JSON '{"login_to": "sam", "login_from": "ada"}';
INSERT INTO followers JSON '{"login_to": "ada", "login_from": "ada"}';
INSERT INTO images JSON '{"login": "мария", "ts": "c232ab00-9414-11ec-b348-9f6bdeced846", "caption": "Привет", "alts": [""], "pictures": [{"content_type": "image/png", "width": 1, "height": 2, "bytes": 20, "thumbnail_content_type": "image/png", "thumbnail_width": 1, "thumbnail_height": 2, "thumbnail_bytes": 25, "blurhash": "00TI:j"}], "media": "db", "deleted": false}' USING TIMESTAMP 1645557742000000;
INSERT INTO images JSON '{"login": "sam", "ts": "5e8a4000-0b1d-11ee-8000-010203040506", "caption": "", "alts": [""], "pictures": [{"content_type": "image/png", "width": 30, "height": 40, "bytes": 13, "thumbnail_content_type": "image/gif", "thumbnail_width": 3, "thumbnail_height": 4, "thumbnail_bytes": 18, "blurhash": "L6PZfSi_.AyE_3t7t7R**0o#DgR4"}], "media": "db", "deleted": false}' USING TIMESTAMP 1686793126313984;
INSERT INTO images JSON '{"login": "ada", "ts": "7b1c8000-a8a0-11ee-8000-010203040506", "caption": "", "alts": [], "pictures": [], "media": "db", "deleted": true}' USING TIMESTAMP 4611686018427387904;
INSERT INTO images JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "caption": "Two at dawn 🌅\n''so'' \"<b>\"", "alts": ["A harbour", ""], "pictures": [{"content_type": "image/jpeg", "width": 2048, "height": 1536, "bytes": 13, "thumbnail_content_type": "image/webp", "thumbnail_width": 640, "thumbnail_height": 480, "thumbnail_bytes": 18, "blurhash": "LEHV6nWB2yk8pyo0adR*.7kCMdnj"}, {"content_type": "image/png", "width": 30, "height": 40, "bytes": 13, "thumbnail_content_type": "image/gif", "thumbnail_width": 3, "thumbnail_height": 4, "thumbnail_bytes": 18, "blurhash": "L6PZfSi_.AyE_3t7t7R**0o#DgR4"}], "media": "db", "deleted": false}' USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "мария", "ts": "c232ab00-9414-11ec-b348-9f6bdeced846", "position": 0, "rendition": "full", "data": "0xd0bcd0b0d180d0b8d18f20302066756c6c00ff0a"}' USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "мария", "ts": "c232ab00-9414-11ec-b348-9f6bdeced846", "position": 0, "rendition": "thumbnail", "data": "0xd0bcd0b0d180d0b8d18f2030207468756d626e61696c00ff0a"}' USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "sam", "ts": "5e8a4000-0b1d-11ee-8000-010203040506", "position": 0, "rendition": "full", "data": "0x73616d20302066756c6c00ff0a"}' USING TIMESTAMP 1686793126313984;
INSERT INTO image_data JSON '{"login": "sam", "ts": "5e8a4000-0b1d-11ee-8000-010203040506", "position": 0, "rendition": "thumbnail", "data": "0x73616d2030207468756d626e61696c00ff0a"}' USING TIMESTAMP 1686793126313984;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 0, "rendition": "full", "data": "0x61646120302066756c6c00ff0a"}' USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 0, "rendition": "thumbnail", "data": "0x6164612030207468756d626e61696c00ff0a"}' USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 1, "rendition": "full", "data": "0x61646120312066756c6c00ff0a"}' USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 1, "rendition": "thumbnail", "data": "0x6164612031207468756d626e61696c00ff0a"}' USING TIMESTAMP 1645557742000000;
INSERT INTO site JSON '{"name": "site", "id": "0d4c0b8f-af0c-4922-a8f0-edd37d152c23", "restored_from": "", "schema_version": 1}';
