-- The img2web schema, version 1. `img2web migrate` applies it to the keyspace
-- that --keyspace names. It also runs as it is: cqlsh -f schema.cql
--
-- A statement ends with a semicolon at the end of a line. Each can run again.

-- One replica suits one node. On a cluster use `img2web migrate`, which gives
-- three, or create the keyspace yourself first.
CREATE KEYSPACE IF NOT EXISTS img2web
    WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1};

USE img2web;

-- Every write is a lightweight transaction, conditional on `revision`. A deleted
-- user's row stays, emptied, so that the login is never given out again.
CREATE TABLE IF NOT EXISTS users (
    login            text PRIMARY KEY,
    display_name     text,
    bio              text,
    admin            boolean,
    standing         text,   -- active, suspended, deleting or deleted
    password_hash    text,   -- argon2id, as a PHC string
    token_generation bigint, -- only tokens of this generation are valid,
    spared_token     blob,   -- and the one that changed the password
    revision         bigint
);

-- Rows expire by TTL. A token carries its login, so ending all is one delete.
CREATE TABLE IF NOT EXISTS tokens (
    login      text,
    hash       blob, -- SHA-256 of the secret
    generation bigint,
    expires_at timestamp,
    PRIMARY KEY ((login), hash)
);

-- Whom each user reads.
CREATE TABLE IF NOT EXISTS subscriptions (
    login_from text,
    login_to   text,
    PRIMARY KEY ((login_from), login_to)
);

-- The reverse, for display: written before a subscription, deleted after it.
-- A secondary index would ask every node.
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

-- One small row a post, newest first: all that a feed query touches. A deleted
-- post is emptied and marked, because one author's tombstones would fail every
-- follower's feed.
CREATE TABLE IF NOT EXISTS images (
    login    text,
    ts       timeuuid,
    caption  text,
    alts     frozen<list<text>>,
    pictures frozen<list<frozen<picture>>>,
    media    text, -- where the bytes are: db, or a folder's or bucket's URL
    deleted  boolean,
    PRIMARY KEY ((login), ts)
) WITH CLUSTERING ORDER BY (ts DESC);

-- The bytes. The partition key is that of `images`, so a batch over both tables
-- is one atomic mutation.
CREATE TABLE IF NOT EXISTS image_data (
    login     text,
    ts        timeuuid,
    position  int,
    rendition text, -- full or thumbnail
    data      blob,
    PRIMARY KEY ((login), ts, position, rendition)
) WITH CLUSTERING ORDER BY (ts DESC, position ASC, rendition ASC);

-- One row, written last: a schema that has a version is whole.
CREATE TABLE IF NOT EXISTS site (
    name           text PRIMARY KEY,
    id             uuid,
    schema_version int,
    restored_from  text
);

INSERT INTO site (name, id, schema_version, restored_from) VALUES ('site', uuid(), 1, '') IF NOT EXISTS;
