CREATE TABLE IF NOT EXISTS users (
    login            text PRIMARY KEY,
    display_name     text,
    bio              text,
    avatar           text,
    admin            boolean,
    private          boolean,
    standing         text,
    reserved_for     text,
    password_hash    text,
    token_generation bigint,
    spared_token     blob,
    reset_code       blob,
    reset_expires_at bigint,
    gateway_id       blob,
    revision         bigint
);
CREATE TABLE IF NOT EXISTS bindings (
    gateway_id blob PRIMARY KEY,
    login      text
);
CREATE TABLE IF NOT EXISTS invites (
    id         text PRIMARY KEY,
    hash       blob,
    uses       int,
    used       int,
    expires_at timestamp,
    revision   bigint
);
CREATE TABLE IF NOT EXISTS imports (
    login    text PRIMARY KEY,
    revision bigint,
    status   text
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
    written    bigint,
    PRIMARY KEY ((login_from), login_to)
);
CREATE TABLE IF NOT EXISTS followers (
    login_to   text,
    login_from text,
    written    bigint,
    PRIMARY KEY ((login_to), login_from)
);
CREATE TABLE IF NOT EXISTS ties (
    login   text,
    list    text,
    other   text,
    written bigint,
    PRIMARY KEY ((login), list, other)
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
    undone   boolean,
    receipt  text,
    originals text,
    visibility text,
    sensitive boolean,
    warning   text,
    edited_at bigint,
    origin    text,
    written   bigint,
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
CREATE TABLE IF NOT EXISTS avatars (
    login text PRIMARY KEY,
    data  blob
);
CREATE TABLE IF NOT EXISTS reactions (
    author  text,
    ts      timeuuid,
    kind    text,
    item    text,
    login   text,
    body    text,
    followers_only boolean,
    stands  boolean,
    written bigint,
    PRIMARY KEY ((author, ts), kind, item)
);
CREATE TABLE IF NOT EXISTS reactions_by_user (
    login   text,
    kind    text,
    ts      timeuuid,
    author  text,
    item    text,
    stands  boolean,
    written bigint,
    PRIMARY KEY ((login), kind, ts, author, item)
);
CREATE TABLE IF NOT EXISTS counts (
    login   text,
    post    text,
    counted text,
    number  int,
    PRIMARY KEY ((login), post, counted)
);
CREATE TABLE IF NOT EXISTS suspensions (
    list  text,
    login text,
    PRIMARY KEY ((list), login)
);
CREATE TABLE IF NOT EXISTS notifications (
    recipient    text,
    id           timeuuid,
    read_through text STATIC,
    sender       text,
    type         text,
    author       text,
    post         text,
    comment      text,
    dismissed    boolean,
    PRIMARY KEY ((recipient), id)
) WITH CLUSTERING ORDER BY (id DESC);
CREATE TABLE IF NOT EXISTS notification_causes (
    sender    text,
    author    text,
    post      text,
    comment   text,
    type      text,
    recipient text,
    id        timeuuid,
    PRIMARY KEY ((sender), author, post, comment, type, recipient)
);
CREATE TABLE IF NOT EXISTS tags (
    tag    text,
    month  text,
    ts     timeuuid,
    author text,
    PRIMARY KEY ((tag, month), ts, author)
);
CREATE TABLE IF NOT EXISTS tag_months (
    list  text,
    tag   text,
    month text,
    PRIMARY KEY ((list), tag, month)
);
CREATE TABLE IF NOT EXISTS reports (
    queue       text,
    id          timeuuid,
    reporter    text,
    accused     text,
    post_author text,
    post        text,
    comment     text,
    reason      text,
    PRIMARY KEY ((queue), id)
);
CREATE TABLE IF NOT EXISTS evidence (
    report       timeuuid,
    position     int,
    display_name text STATIC,
    body         text STATIC,
    alts         frozen<list<text>> STATIC,
    data         blob,
    PRIMARY KEY ((report), position)
);
CREATE TABLE IF NOT EXISTS activity (
    period text,
    minute bigint,
    media  text,
    writer text,
    posts  bigint,
    bytes  bigint,
    PRIMARY KEY ((period), minute, media, writer)
);
CREATE TABLE IF NOT EXISTS apps (
    id         text PRIMARY KEY,
    secret     blob,
    name       text,
    website    text,
    redirects  frozen<list<text>>,
    scopes     text,
    expires_at bigint
);
CREATE TABLE IF NOT EXISTS grants (
    login      text,
    hash       blob,
    app_id     text,
    app_name   text,
    scopes     text,
    generation bigint,
    created_at timestamp,
    is_code    boolean,
    redirect   text,
    challenge  text,
    PRIMARY KEY ((login), hash)
);
CREATE TABLE IF NOT EXISTS markers (
    login      text,
    timeline   text,
    last_read  text,
    version    bigint,
    updated_at timestamp,
    PRIMARY KEY ((login), timeline)
);
CREATE TABLE IF NOT EXISTS account_numbers (
    number bigint PRIMARY KEY,
    login  text
);
CREATE TABLE IF NOT EXISTS uploads (
    login        text,
    id           timeuuid,
    content_type text,
    width        int,
    height       int,
    bytes        int,
    alt          text,
    blurhash     text,
    spare        boolean,
    post         text,
    position     int,
    claim        text,
    data         blob,
    PRIMARY KEY ((login), id)
) WITH gc_grace_seconds = 10800;
CREATE TABLE IF NOT EXISTS tasks (
    slot     bigint,
    due      bigint,
    id       timeuuid,
    event    text,
    failures int,
    PRIMARY KEY ((slot), due, id)
);
CREATE TABLE IF NOT EXISTS jobs (
    name     text PRIMARY KEY,
    due      bigint,
    cursor   text,
    revision bigint
);
CREATE TABLE IF NOT EXISTS roll (
    scope     text,
    process   text,
    beat      bigint,
    bus       text,
    connected boolean,
    caches    boolean,
    PRIMARY KEY ((scope), process)
) WITH gc_grace_seconds = 600;
CREATE TABLE IF NOT EXISTS site (
    name            text PRIMARY KEY,
    id              uuid,
    schema_version  int,
    oldest_to_serve int,
    derived_version int,
    restored_from   text,
    secret          text
);
INSERT INTO account_numbers JSON '{"number": 1820384788845111932, "login": "sam"}' DEFAULT UNSET;
INSERT INTO account_numbers JSON '{"number": 8933756223302755501, "login": "lou"}' DEFAULT UNSET;
INSERT INTO account_numbers JSON '{"number": 3306954796604248865, "login": "мария"}' DEFAULT UNSET;
INSERT INTO account_numbers JSON '{"number": 3297636060252690398, "login": "ada"}' DEFAULT UNSET;
INSERT INTO account_numbers JSON '{"number": 7764597324199272776, "login": "pia"}' DEFAULT UNSET;
INSERT INTO account_numbers JSON '{"number": 3899115152286869124, "login": "gone"}' DEFAULT UNSET;
INSERT INTO activity JSON '{"period": "2026-12-31", "minute": 1798717680, "media": "db", "writer": "VJAPZGNJSWIL", "bytes": 411, "posts": 9}' DEFAULT UNSET;
INSERT INTO activity JSON '{"period": "all", "minute": 0, "media": "db", "writer": "VJAPZGNJSWIL", "bytes": 411, "posts": 9}' DEFAULT UNSET;
INSERT INTO apps JSON '{"id": "PHONE", "expires_at": 0, "name": "Ada''s phone", "redirects": ["phone://", "https://phone.example/back"], "scopes": "read write:media", "secret": "0x5d89c9ccddee216b2c086d03cc5b0a832a5243d5209500868162f3a0cf82caf2", "website": "https://phone.example"}' DEFAULT UNSET;
INSERT INTO avatars JSON '{"login": "lou", "data": "0xffd8ffdb0084000503040404030504040405050506070c08070707070f0b0b090c110f1212110f111113161c1713141a1511111821181a1d1d1f1f1f13172224221e241c1e1f1e010505050706070e08080e1e1411141e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1effc0001108000c000c03012200021101031101ffc401a20000010501010101010100000000000000000102030405060708090a0b100002010303020403050504040000017d01020300041105122131410613516107227114328191a1082342b1c11552d1f02433627282090a161718191a25262728292a3435363738393a434445464748494a535455565758595a636465666768696a737475767778797a838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae1e2e3e4e5e6e7e8e9eaf1f2f3f4f5f6f7f8f9fa0100030101010101010101010000000000000102030405060708090a0b1100020102040403040705040400010277000102031104052131061241510761711322328108144291a1b1c109233352f0156272d10a162434e125f11718191a262728292a35363738393a434445464748494a535455565758595a636465666768696a737475767778797a82838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae2e3e4e5e6e7e8e9eaf2f3f4f5f6f7f8f9faffda000c03010002110311003f008ae22bbb1d1ad652dfd996cbf335a8b17686d563ce643f33637c8c23701b388fe620b9516b47f1a78fb46d321b4f0ddb69baa5a92ef24d046b2c6242ed90ad13c2b8c053f733cf38276ad6d06747842ada5b4644b6b0a95527679905aee650490adb6565040e07400b396d7bfd18593430d96a57f00f294cac592569a4e8647322b1dcd819c6067a01934de270f493f6ea32bb6ad38b946e927b2b3ba8c924eef67b1d18672ab5546bc55f6f77e2bdaf76df4b3b2d5e8b647fffd9"}' DEFAULT UNSET;
INSERT INTO avatars JSON '{"login": "gone", "data": "0xffd8ffdb0084000503040404030504040405050506070c08070707070f0b0b090c110f1212110f111113161c1713141a1511111821181a1d1d1f1f1f13172224221e241c1e1f1e010505050706070e08080e1e1411141e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1e1effc0001108000c000c03012200021101031101ffc401a20000010501010101010100000000000000000102030405060708090a0b100002010303020403050504040000017d01020300041105122131410613516107227114328191a1082342b1c11552d1f02433627282090a161718191a25262728292a3435363738393a434445464748494a535455565758595a636465666768696a737475767778797a838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae1e2e3e4e5e6e7e8e9eaf1f2f3f4f5f6f7f8f9fa0100030101010101010101010000000000000102030405060708090a0b1100020102040403040705040400010277000102031104052131061241510761711322328108144291a1b1c109233352f0156272d10a162434e125f11718191a262728292a35363738393a434445464748494a535455565758595a636465666768696a737475767778797a82838485868788898a92939495969798999aa2a3a4a5a6a7a8a9aab2b3b4b5b6b7b8b9bac2c3c4c5c6c7c8c9cad2d3d4d5d6d7d8d9dae2e3e4e5e6e7e8e9eaf2f3f4f5f6f7f8f9faffda000c03010002110311003f008ae22bbb1d1ad652dfd996cbf335a8b17686d563ce643f33637c8c23701b388fe620b9516b47f1a78fb46d321b4f0ddb69baa5a92ef24d046b2c6242ed90ad13c2b8c053f733cf38276ad6d06747842ada5b4644b6b0a95527679905aee650490adb6565040e07400b396d7bfd18593430d96a57f00f294cac592569a4e8647322b1dcd819c6067a01934de270f493f6ea32bb6ad38b946e927b2b3ba8c924eef67b1d18672ab5546bc55f6f77e2bdaf76df4b3b2d5e8b647fffd9"}' DEFAULT UNSET;
INSERT INTO bindings JSON '{"gateway_id": "0xc1ab2e558c55746cd739524ff4165e7012a9d55f8c3eeb60a81b8d1277d0a31c", "login": "gone"}' DEFAULT UNSET;
INSERT INTO bindings JSON '{"gateway_id": "0xbd645e2b31a92d56a01d58d8646a59222b80a01bb885de60c7913a1aed0c6720", "login": "pia"}' DEFAULT UNSET;
INSERT INTO counts JSON '{"login": "lou", "post": "7b1c8000-a8a0-11ee-8000-0102030405cc", "counted": "comments", "number": 1}' DEFAULT UNSET;
INSERT INTO counts JSON '{"login": "lou", "post": "7b1c8000-a8a0-11ee-8000-0102030405cc", "counted": "likes", "number": 1}' DEFAULT UNSET;
INSERT INTO counts JSON '{"login": "gone", "post": "a747c000-2c29-11ea-85d5-bfc773b5f063", "counted": "comments", "number": 0}' DEFAULT UNSET;
INSERT INTO counts JSON '{"login": "gone", "post": "a747c000-2c29-11ea-85d5-bfc773b5f063", "counted": "likes", "number": 1}' DEFAULT UNSET;
INSERT INTO counts JSON '{"login": "мария", "post": "", "counted": "followers", "number": 1}' DEFAULT UNSET;
INSERT INTO counts JSON '{"login": "sam", "post": "", "counted": "followers", "number": 1}' DEFAULT UNSET;
INSERT INTO evidence JSON '{"report": "7b1c8000-a8a0-11ee-8000-0102030405aa", "position": 0, "alts": ["A harbour"], "body": "It''s ''as it was''\n🌊", "display_name": "Ada", "data": "0x7069637475726500ff0a"}' DEFAULT UNSET;
INSERT INTO evidence JSON '{"report": "a747c000-2c29-11ea-990a-dd722a9c20c2", "position": 0, "alts": ["gone"], "body": "gone", "display_name": "", "data": "0x7069637475726500ff0a"}' DEFAULT UNSET;
INSERT INTO followers JSON '{"login_to": "pia", "login_from": "gone", "written": 1798717727269242}' DEFAULT UNSET;
INSERT INTO followers JSON '{"login_to": "gone", "login_from": "ada", "written": 1798717727235901}' DEFAULT UNSET;
INSERT INTO followers JSON '{"login_to": "gone", "login_from": "pia", "written": 1798717727269958}' DEFAULT UNSET;
INSERT INTO followers JSON '{"login_to": "мария", "login_from": "ada", "written": 1798717727234454}' DEFAULT UNSET;
INSERT INTO followers JSON '{"login_to": "sam", "login_from": "ada", "written": 1798717727235197}' DEFAULT UNSET;
INSERT INTO followers JSON '{"login_to": "ada", "login_from": "ada", "written": 1798717727232855}' DEFAULT UNSET;
INSERT INTO grants JSON '{"login": "gone", "hash": "0x0100000000000000000000000000000000000000000000000000000000000000", "app_id": "PHONE", "app_name": "Ada''s phone", "challenge": "", "created_at": "2020-01-01 00:00:00.000Z", "generation": 0, "is_code": false, "redirect": "", "scopes": "read write:media"}' DEFAULT UNSET;
INSERT INTO grants JSON '{"login": "ada", "hash": "0x0100000000000000000000000000000000000000000000000000000000000000", "app_id": "PHONE", "app_name": "Ada''s phone", "challenge": "", "created_at": "2020-01-01 00:00:00.000Z", "generation": 0, "is_code": false, "redirect": "", "scopes": "read write:media"}' DEFAULT UNSET;
INSERT INTO image_data JSON '{"login": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "position": 0, "rendition": "full", "data": "0x6c6f7520302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1704111770876313;
INSERT INTO image_data JSON '{"login": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "position": 0, "rendition": "thumbnail", "data": "0x6c6f752030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1704111770876313;
INSERT INTO image_data JSON '{"login": "gone", "ts": "a747c000-2c29-11ea-912c-fb837af8d37b", "position": 0, "rendition": "full", "data": "0x676f6e6520302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1577836800000000;
INSERT INTO image_data JSON '{"login": "gone", "ts": "a747c000-2c29-11ea-912c-fb837af8d37b", "position": 0, "rendition": "thumbnail", "data": "0x676f6e652030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1577836800000000;
INSERT INTO image_data JSON '{"login": "gone", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "position": 0, "rendition": "full", "data": "0x676f6e6520302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1577836800000000;
INSERT INTO image_data JSON '{"login": "gone", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "position": 0, "rendition": "thumbnail", "data": "0x676f6e652030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1577836800000000;
INSERT INTO image_data JSON '{"login": "мария", "ts": "9d4e8000-a8a0-11ee-8000-010203040506", "position": 0, "rendition": "full", "data": "0xd0bcd0b0d180d0b8d18f20302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1704111828246528;
INSERT INTO image_data JSON '{"login": "мария", "ts": "9d4e8000-a8a0-11ee-8000-010203040506", "position": 0, "rendition": "thumbnail", "data": "0xd0bcd0b0d180d0b8d18f2030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1704111828246528;
INSERT INTO image_data JSON '{"login": "мария", "ts": "c232ab00-9414-11ec-b348-9f6bdeced846", "position": 0, "rendition": "full", "data": "0xd0bcd0b0d180d0b8d18f20302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "мария", "ts": "c232ab00-9414-11ec-b348-9f6bdeced846", "position": 0, "rendition": "thumbnail", "data": "0xd0bcd0b0d180d0b8d18f2030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "sam", "ts": "5e8a4000-0b1d-11ee-8000-010203040506", "position": 0, "rendition": "full", "data": "0x73616d20302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1686793126313984;
INSERT INTO image_data JSON '{"login": "sam", "ts": "5e8a4000-0b1d-11ee-8000-010203040506", "position": 0, "rendition": "thumbnail", "data": "0x73616d2030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1686793126313984;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 0, "rendition": "full", "data": "0x61646120302066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 0, "rendition": "thumbnail", "data": "0x6164612030207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 1, "rendition": "full", "data": "0x61646120312066756c6c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO image_data JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "position": 1, "rendition": "thumbnail", "data": "0x6164612031207468756d626e61696c00ff0a"}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO images JSON '{"login": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "caption": "Low tide #Море", "alts": [""], "pictures": [{"content_type": "image/png", "width": 30, "height": 40, "bytes": 13, "thumbnail_content_type": "image/gif", "thumbnail_width": 3, "thumbnail_height": 4, "thumbnail_bytes": 18, "blurhash": "L6PZfSi_.AyE_3t7t7R**0o#DgR4"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 1704111770876313;
INSERT INTO images JSON '{"login": "pia", "ts": "7b1c8000-a8a0-11ee-8000-0102030405bb", "caption": "", "alts": [], "pictures": [], "media": "db", "deleted": true, "undone": true, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 4611686018427387904;
INSERT INTO images JSON '{"login": "gone", "ts": "a747c000-2c29-11ea-912c-fb837af8d37b", "caption": "", "alts": [""], "pictures": [{"content_type": "image/png", "width": 1, "height": 2, "bytes": 20, "thumbnail_content_type": "image/png", "thumbnail_width": 1, "thumbnail_height": 2, "thumbnail_bytes": 25, "blurhash": "00TI:j"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 1577836800000000;
INSERT INTO images JSON '{"login": "gone", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "caption": "#gone", "alts": [""], "pictures": [{"content_type": "image/png", "width": 1, "height": 2, "bytes": 20, "thumbnail_content_type": "image/png", "thumbnail_width": 1, "thumbnail_height": 2, "thumbnail_bytes": 25, "blurhash": "00TI:j"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 1577836800000000;
INSERT INTO images JSON '{"login": "мария", "ts": "9d4e8000-a8a0-11ee-8000-010203040506", "caption": "", "alts": [""], "pictures": [{"content_type": "image/png", "width": 1, "height": 2, "bytes": 20, "thumbnail_content_type": "image/png", "thumbnail_width": 1, "thumbnail_height": 2, "thumbnail_bytes": 25, "blurhash": "00TI:j"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "me", "sensitive": true, "warning": "Пауки", "edited_at": 1714979289123, "origin": "{\"import\":\"ae5f8000-a8a0-11ee-8000-010203040506\",\"widest\":\"followers\",\"in_doubt\":true}", "written": null}' DEFAULT UNSET USING TIMESTAMP 1704111828246528;
INSERT INTO images JSON '{"login": "мария", "ts": "c232ab00-9414-11ec-b348-9f6bdeced846", "caption": "Привет", "alts": [""], "pictures": [{"content_type": "image/png", "width": 1, "height": 2, "bytes": 20, "thumbnail_content_type": "image/png", "thumbnail_width": 1, "thumbnail_height": 2, "thumbnail_bytes": 25, "blurhash": "00TI:j"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO images JSON '{"login": "sam", "ts": "5e8a4000-0b1d-11ee-8000-010203040506", "caption": "", "alts": [""], "pictures": [{"content_type": "image/png", "width": 30, "height": 40, "bytes": 13, "thumbnail_content_type": "image/gif", "thumbnail_width": 3, "thumbnail_height": 4, "thumbnail_bytes": 18, "blurhash": "L6PZfSi_.AyE_3t7t7R**0o#DgR4"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 1686793126313984;
INSERT INTO images JSON '{"login": "ada", "ts": "7b1c8000-a8a0-11ee-8000-010203040506", "caption": "", "alts": [], "pictures": [], "media": "db", "deleted": true, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 4611686018427387904;
INSERT INTO images JSON '{"login": "ada", "ts": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "caption": "Two at dawn 🌅\n''so'' \"<b>\"", "alts": ["A harbour", ""], "pictures": [{"content_type": "image/jpeg", "width": 2048, "height": 1536, "bytes": 13, "thumbnail_content_type": "image/webp", "thumbnail_width": 640, "thumbnail_height": 480, "thumbnail_bytes": 18, "blurhash": "LEHV6nWB2yk8pyo0adR*.7kCMdnj"}, {"content_type": "image/png", "width": 30, "height": 40, "bytes": 13, "thumbnail_content_type": "image/gif", "thumbnail_width": 3, "thumbnail_height": 4, "thumbnail_bytes": 18, "blurhash": "L6PZfSi_.AyE_3t7t7R**0o#DgR4"}], "media": "db", "deleted": false, "undone": false, "receipt": "", "originals": "", "visibility": "public", "sensitive": false, "warning": "", "edited_at": 0, "origin": "", "written": null}' DEFAULT UNSET USING TIMESTAMP 1645557742000000;
INSERT INTO imports JSON '{"login": "gone", "revision": 1, "status": "{\"state\":\"done\"}"}' DEFAULT UNSET;
INSERT INTO invites JSON '{"id": "b8c2860a0a1d1d7e", "expires_at": "2027-01-07 11:48:47.000Z", "hash": "0xb8c2860a0a1d1d7e792bf732b08c91ade907ed90b768bdb41c17fb3199799024", "revision": 3902219417237916814, "used": 0, "uses": 3}' DEFAULT UNSET;
INSERT INTO jobs JSON '{"name": "tasks", "cursor": "", "due": 1798716600000, "revision": 1589319823041917565}' DEFAULT UNSET;
INSERT INTO markers JSON '{"login": "gone", "timeline": "home", "last_read": "17", "updated_at": "2020-01-01 00:00:00.000Z", "version": 3}' DEFAULT UNSET;
INSERT INTO markers JSON '{"login": "ada", "timeline": "home", "last_read": "17", "updated_at": "2020-01-01 00:00:00.000Z", "version": 3}' DEFAULT UNSET;
INSERT INTO notification_causes JSON '{"sender": "lou", "author": "", "post": "", "comment": "", "type": "approval", "recipient": "pia", "id": "808b4000-3c00-11fd-8100-010000000000"}' DEFAULT UNSET;
INSERT INTO notification_causes JSON '{"sender": "gone", "author": "gone", "post": "a747c000-2c29-11ea-85d5-bfc773b5f063", "comment": "", "type": "mention", "recipient": "ada", "id": "808b4000-3c00-11fd-9957-1727e4b814b2"}' DEFAULT UNSET;
INSERT INTO notification_causes JSON '{"sender": "ada", "author": "", "post": "", "comment": "", "type": "subscribe", "recipient": "gone", "id": "808b4000-3c00-11fd-bf2a-e1b8336eb418"}' DEFAULT UNSET;
INSERT INTO notification_causes JSON '{"sender": "ada", "author": "lou", "post": "7b1c8000-a8a0-11ee-8000-0102030405cc", "comment": "", "type": "like", "recipient": "lou", "id": "808b4000-3c00-11fd-8000-010000000000"}' DEFAULT UNSET;
INSERT INTO notification_causes JSON '{"sender": "ada", "author": "lou", "post": "7b1c8000-a8a0-11ee-8000-0102030405cc", "comment": "7b1c8001-a8a0-11ee-8000-0102030405dd", "type": "comment", "recipient": "lou", "id": "8123d680-3c00-11fd-8000-010000000000"}' DEFAULT UNSET;
INSERT INTO notifications JSON '{"recipient": "lou", "id": "8123d680-3c00-11fd-8000-010000000000", "read_through": "808b4000-3c00-11fd-8000-010000000000", "author": "lou", "comment": "7b1c8001-a8a0-11ee-8000-0102030405dd", "dismissed": null, "post": "7b1c8000-a8a0-11ee-8000-0102030405cc", "sender": "ada", "type": "comment"}' DEFAULT UNSET;
INSERT INTO notifications JSON '{"recipient": "lou", "id": "808b4000-3c00-11fd-8000-010000000000", "read_through": "808b4000-3c00-11fd-8000-010000000000", "author": "lou", "comment": "", "dismissed": null, "post": "7b1c8000-a8a0-11ee-8000-0102030405cc", "sender": "ada", "type": "like"}' DEFAULT UNSET;
INSERT INTO notifications JSON '{"recipient": "pia", "id": "808b4000-3c00-11fd-8100-010000000000", "read_through": null, "author": "", "comment": "", "dismissed": true, "post": "", "sender": "lou", "type": "approval"}' DEFAULT UNSET;
INSERT INTO notifications JSON '{"recipient": "gone", "id": "808b4000-3c00-11fd-bf2a-e1b8336eb418", "read_through": "808b4000-3c00-11fd-8000-010000000000", "author": "", "comment": "", "dismissed": null, "post": "", "sender": "ada", "type": "subscribe"}' DEFAULT UNSET;
INSERT INTO notifications JSON '{"recipient": "ada", "id": "808b4000-3c00-11fd-9957-1727e4b814b2", "read_through": null, "author": "gone", "comment": "", "dismissed": null, "post": "a747c000-2c29-11ea-85d5-bfc773b5f063", "sender": "gone", "type": "mention"}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "gone", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "kind": "comments", "item": "11ea2c29a747c0001102356875a7deea", "body": "Bye", "followers_only": false, "login": "gone", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "gone", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "kind": "likes", "item": "ada", "body": "", "followers_only": false, "login": "ada", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "gone", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "kind": "likes", "item": "gone", "body": "", "followers_only": false, "login": "gone", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "мария", "ts": "9d4e8000-a8a0-11ee-8000-010203040506", "kind": "comments", "item": "11eea8a0bf6080000080818283848586", "body": "Тихо", "followers_only": true, "login": "мария", "stands": true, "written": 1704111885407027}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "kind": "comments", "item": "11ea2c29a747c000396d1b4392037413", "body": "Bye", "followers_only": false, "login": "gone", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "kind": "comments", "item": "11eea8a07b1c8001008081828384855d", "body": "It''s ''calm''\n🌊", "followers_only": false, "login": "ada", "stands": true, "written": 1704111770876313}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "kind": "likes", "item": "ada", "body": "", "followers_only": false, "login": "ada", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions JSON '{"author": "lou", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "kind": "likes", "item": "gone", "body": "", "followers_only": false, "login": "gone", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "gone", "kind": "comments", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "author": "gone", "item": "11ea2c29a747c0001102356875a7deea", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "gone", "kind": "comments", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "author": "lou", "item": "11ea2c29a747c000396d1b4392037413", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "gone", "kind": "likes", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "author": "gone", "item": "gone", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "gone", "kind": "likes", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "author": "lou", "item": "gone", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "мария", "kind": "comments", "ts": "9d4e8000-a8a0-11ee-8000-010203040506", "author": "мария", "item": "11eea8a0bf6080000080818283848586", "stands": true, "written": 1704111885407027}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "ada", "kind": "comments", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "author": "lou", "item": "11eea8a07b1c8001008081828384855d", "stands": true, "written": 1704111770876313}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "ada", "kind": "likes", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "author": "gone", "item": "ada", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reactions_by_user JSON '{"login": "ada", "kind": "likes", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "author": "lou", "item": "ada", "stands": true, "written": 1577836800000000}' DEFAULT UNSET;
INSERT INTO reports JSON '{"queue": "open", "id": "a747c000-2c29-11ea-8fde-4bd2623394b1", "accused": "gone", "comment": "", "post": "", "post_author": "", "reason": "", "reporter": "ada"}' DEFAULT UNSET;
INSERT INTO reports JSON '{"queue": "open", "id": "a747c000-2c29-11ea-990a-dd722a9c20c2", "accused": "gone", "comment": "", "post": "", "post_author": "", "reason": "", "reporter": "ada"}' DEFAULT UNSET;
INSERT INTO reports JSON '{"queue": "open", "id": "a747c000-2c29-11ea-b54d-a763bfbc7d70", "accused": "ada", "comment": "", "post": "", "post_author": "", "reason": "", "reporter": "gone"}' DEFAULT UNSET;
INSERT INTO reports JSON '{"queue": "open", "id": "7b1c8000-a8a0-11ee-8000-0102030405aa", "accused": "ada", "comment": "", "post": "c232ab00-9414-11ec-b3c8-9f6bdeced846", "post_author": "ada", "reason": "It''s too early", "reporter": "pia"}' DEFAULT UNSET;
INSERT INTO site JSON '{"name": "site", "derived_version": 3, "id": "f1143732-9bd7-4596-969b-4286158c7e9a", "oldest_to_serve": 3, "restored_from": "", "schema_version": 3, "secret": "LYNUTFHOWD2ISA24B4RQCAS4IB"}' DEFAULT UNSET;
INSERT INTO subscriptions JSON '{"login_from": "pia", "login_to": "gone", "written": 1798717727269958}' DEFAULT UNSET;
INSERT INTO subscriptions JSON '{"login_from": "gone", "login_to": "pia", "written": 1798717727269242}' DEFAULT UNSET;
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "ada", "written": 1798717727232855}' DEFAULT UNSET;
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "gone", "written": 1798717727235901}' DEFAULT UNSET;
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "sam", "written": 1798717727235197}' DEFAULT UNSET;
INSERT INTO subscriptions JSON '{"login_from": "ada", "login_to": "мария", "written": 1798717727234454}' DEFAULT UNSET;
INSERT INTO suspensions JSON '{"list": "all", "login": "gone"}' DEFAULT UNSET;
INSERT INTO suspensions JSON '{"list": "all", "login": "sam"}' DEFAULT UNSET;
INSERT INTO tag_months JSON '{"list": "all", "tag": "gone", "month": "2020-01"}' DEFAULT UNSET;
INSERT INTO tag_months JSON '{"list": "all", "tag": "море", "month": "2024-01"}' DEFAULT UNSET;
INSERT INTO tags JSON '{"tag": "море", "month": "2024-01", "ts": "7b1c8000-a8a0-11ee-8000-0102030405cc", "author": "lou"}' DEFAULT UNSET;
INSERT INTO tags JSON '{"tag": "gone", "month": "2020-01", "ts": "a747c000-2c29-11ea-85d5-bfc773b5f063", "author": "gone"}' DEFAULT UNSET;
INSERT INTO tasks JSON '{"slot": 1798717200000, "due": 1798717757240, "id": "2356b2b3-0510-11f2-8514-0d56f1d2f671", "event": "", "failures": 0}' DEFAULT UNSET;
INSERT INTO tasks JSON '{"slot": 1798717200000, "due": 1798717757248, "id": "2357dc43-0510-11f2-ad11-299183d25d00", "event": "", "failures": 0}' DEFAULT UNSET;
INSERT INTO tasks JSON '{"slot": 1798717200000, "due": 1798717757261, "id": "2359cd52-0510-11f2-8875-01f1367d2f0b", "event": "", "failures": 0}' DEFAULT UNSET;
INSERT INTO tasks JSON '{"slot": 1798717200000, "due": 1798717757386, "id": "236d02cd-0510-11f2-b4ff-01261bdce9df", "event": "", "failures": 0}' DEFAULT UNSET;
INSERT INTO tasks JSON '{"slot": 1798717200000, "due": 1798717757398, "id": "236ec6c4-0510-11f2-ad26-f7765a046638", "event": "{\"kind\":\"user.deleted\",\"login\":\"gone\"}", "failures": 0}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "block-in", "other": "gone", "written": 1798717727266659}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "block-out", "other": "gone", "written": 1798717727267335}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "block-out", "other": "sam", "written": 1798717727264373}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "mute-in", "other": "gone", "written": 1798717727267992}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "mute-out", "other": "gone", "written": 1798717727268627}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "mute-out", "other": "мария", "written": 1798717727265337}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "request-in", "other": "gone", "written": 1798717727270567}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "request-in", "other": "мария", "written": 1798717727266005}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "pia", "list": "request-out", "other": "gone", "written": 1798717727271185}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "gone", "list": "block-in", "other": "pia", "written": 1798717727267335}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "gone", "list": "block-out", "other": "pia", "written": 1798717727266659}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "gone", "list": "mute-in", "other": "pia", "written": 1798717727268627}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "gone", "list": "mute-out", "other": "pia", "written": 1798717727267992}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "gone", "list": "request-in", "other": "pia", "written": 1798717727271185}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "gone", "list": "request-out", "other": "pia", "written": 1798717727270567}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "мария", "list": "mute-in", "other": "pia", "written": 1798717727265337}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "мария", "list": "request-out", "other": "pia", "written": 1798717727266005}' DEFAULT UNSET;
INSERT INTO ties JSON '{"login": "sam", "list": "block-in", "other": "pia", "written": 1798717727264373}' DEFAULT UNSET;
INSERT INTO tokens JSON '{"login": "gone", "hash": "0x81d8f77a9f0d81cbc20c8182e47333e926f40c06b8d05db4e562a3008ec786d5", "expires_at": "2027-01-30 11:48:47.338Z", "generation": 1}' DEFAULT UNSET;
INSERT INTO tokens JSON '{"login": "ada", "hash": "0x339be6a5b9d49d918bab658290a5baf9b2bf105b50e8f683aa7077adbca03503", "expires_at": "2027-01-30 11:48:47.224Z", "generation": 0}' DEFAULT UNSET;
INSERT INTO uploads JSON '{"login": "gone", "id": "236bd067-0510-11f2-a986-e50b9aed9ccb", "alt": "", "blurhash": "", "bytes": 0, "claim": "a post''s", "content_type": "", "data": "0x6e6576657220706f73746564", "height": 0, "position": 0, "post": "", "spare": false, "width": 0}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "lou", "admin": false, "avatar": "53ad1a4e0a08aa56", "bio": "", "display_name": "", "gateway_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "password_hash": "", "private": false, "reserved_for": "", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 8523543149224605792, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "active", "token_generation": 0}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "pia", "admin": false, "avatar": "", "bio": "", "display_name": "", "gateway_id": "0xbd645e2b31a92d56a01d58d8646a59222b80a01bb885de60c7913a1aed0c6720", "password_hash": "", "private": true, "reserved_for": "", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 6217136408052756625, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "active", "token_generation": 0}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "мapия", "admin": false, "avatar": "", "bio": "", "display_name": "", "gateway_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "password_hash": "", "private": false, "reserved_for": "мария", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 4141728923455136017, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "reserved", "token_generation": 0}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "gone", "admin": false, "avatar": "", "bio": "", "display_name": "", "gateway_id": "0xc1ab2e558c55746cd739524ff4165e7012a9d55f8c3eeb60a81b8d1277d0a31c", "password_hash": "", "private": false, "reserved_for": "", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 73220572324572633, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "deleting", "token_generation": 0}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "мария", "admin": false, "avatar": "", "bio": "", "display_name": "", "gateway_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "password_hash": "", "private": false, "reserved_for": "", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 8666819959651184014, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "active", "token_generation": 0}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "sam", "admin": false, "avatar": "", "bio": "", "display_name": "", "gateway_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "password_hash": "", "private": false, "reserved_for": "", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 3158917672796471181, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "suspended", "token_generation": 1}' DEFAULT UNSET;
INSERT INTO users JSON '{"login": "ada", "admin": true, "avatar": "", "bio": "Counts things.", "display_name": "Ada L.", "gateway_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "password_hash": "$argon2id$v=19$m=19456,t=2,p=1$QyaLYEXpcDou751xz6KSPA$D9uokMsqdtcuPcN9VxoKH0fpPcKNhOao/VfvNviK7zI", "private": false, "reserved_for": "", "reset_code": "0x0000000000000000000000000000000000000000000000000000000000000000", "reset_expires_at": 0, "revision": 1456949712569225820, "spared_token": "0x0000000000000000000000000000000000000000000000000000000000000000", "standing": "active", "token_generation": 0}' DEFAULT UNSET;
