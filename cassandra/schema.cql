-- The img2web schema, version 3. `img2web migrate` applies it to the keyspace
-- that --keyspace names. It also runs as it is: cqlsh -f schema.cql
--
-- A statement ends with a semicolon at the end of a line. Each can run again.
-- `migrate` upgrades an older keyspace: it makes the tables that are missing, and
-- adds the columns that internal/store/cassandra/steps.go lists.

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
    avatar           text,   -- the version of the file in `avatars`, or empty
    admin            boolean,
    moderator        boolean,
    joined_at        bigint, -- seconds since 1970, or 0
    trusted          boolean, -- a moderator has released one of their posts
    private          boolean,
    photo_details    boolean, -- none until the user has chosen
    language         text,   -- of their pages, or empty
    only_chosen      boolean, -- a members-only site does not push everyone's posts to them
    standing         text,   -- active, suspended, deleting, deleted or reserved
    reserved_for     text,   -- the login whose lookalikes a reserved row keeps out
    password_hash    text,   -- argon2id, as a PHC string
    token_generation bigint, -- only tokens of this generation are valid,
    spared_token     blob,   -- and the one that changed the password
    reset_code       blob,   -- SHA-256 of a code that sets a new password
    reset_expires_at bigint, -- seconds since 1970
    gateway_id       blob,   -- SHA-256 of the id that a gateway knows the user by
    revision         bigint
);

-- Every write is a lightweight transaction. A binding counts only if the user's
-- row names it too.
CREATE TABLE IF NOT EXISTS bindings (
    gateway_id blob PRIMARY KEY,
    login      text
);

-- Every write is a lightweight transaction, so that no use is given out twice.
CREATE TABLE IF NOT EXISTS invites (
    id         text PRIMARY KEY,
    hash       blob, -- SHA-256 of the code
    uses       int,
    used       int,
    expires_at timestamp,
    revision   bigint
);

-- Each user's latest import. Every write is a lightweight transaction, so that they have one at a time.
CREATE TABLE IF NOT EXISTS imports (
    login    text PRIMARY KEY,
    revision bigint, -- random, and the same throughout one import
    status   text    -- JSON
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
    written    bigint, -- the row's write time, which its removal must outlast
    PRIMARY KEY ((login_from), login_to)
);

-- The reverse, for display: written before a subscription, deleted after it.
-- A secondary index would ask every node.
CREATE TABLE IF NOT EXISTS followers (
    login_to   text,
    login_from text,
    written    bigint,
    PRIMARY KEY ((login_to), login_from)
);

-- Requests, blocks, mutes and bells, each under both of its users. One query reads all
-- that shapes what a user is shown.
CREATE TABLE IF NOT EXISTS ties (
    login   text,
    list    text, -- a relation and a direction, such as block-out or request-in
    other   text,
    written bigint,
    PRIMARY KEY ((login), list, other)
);

-- Only posts from before version 3 have these.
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
    described text, -- as JSON, each picture's files, their checksums and their stores
    deleted  boolean,
    undone   boolean, -- deleted by `import --undo`
    receipt  text,    -- hashes of the Idempotency-Key and of what came with it
    visibility text,  -- public, unlisted, followers or me; none is public
    sensitive boolean,
    warning   text,
    edited_at bigint, -- milliseconds since 1970, or 0
    origin    text,   -- as JSON, the import that made it and how far that may publish it
    written   bigint, -- the write time of its last edit, which the next must outlast
    trashed_at bigint, -- milliseconds since 1970, or 0
    held      boolean, -- it waits for a moderator
    uri       text,   -- of a post from another server
    repost_of text,   -- the id and the author of the post that this row only passes on
    -- A post from before version 3 has these three, until it is described.
    pictures  frozen<list<frozen<picture>>>,
    media     text,
    originals text,
    PRIMARY KEY ((login), ts)
) WITH CLUSTERING ORDER BY (ts DESC);

-- The files that share their post's write, up to about 100 MB for each author. The
-- partition key is that of `images`, so a batch over both tables is one atomic mutation.
CREATE TABLE IF NOT EXISTS image_data (
    login     text,
    ts        timeuuid,
    position  int,
    rendition text, -- such as full, and full.01 for its second chunk of 256 KiB
    data      blob,
    PRIMARY KEY ((login), ts, position, rendition)
) WITH CLUSTERING ORDER BY (ts DESC, position ASC, rendition ASC);

-- All other files, on a site without a folder or a bucket. This lists them,
CREATE TABLE IF NOT EXISTS files (
    name    text PRIMARY KEY, -- what it would be called in a bucket
    bytes   bigint,
    written bigint            -- the row's write time, which its removal must outlast
);

-- and this holds them, in chunks of 256 KiB and partitions of 128 chunks.
CREATE TABLE IF NOT EXISTS file_chunks (
    name    text,
    section int,
    chunk   int,
    data    blob,
    PRIMARY KEY ((name, section), chunk)
);

CREATE TABLE IF NOT EXISTS avatars (
    login text PRIMARY KEY,
    data  blob
);

-- A post's likes and comments. One that is withdrawn is marked and not deleted,
-- because too many tombstones would make the post's lists unreadable.
CREATE TABLE IF NOT EXISTS reactions (
    author  text,
    ts      timeuuid,
    kind    text, -- likes or comments
    item    text, -- a like's login, or a comment's id in a form that sorts by time
    login   text,
    body    text,
    followers_only boolean,
    stands  boolean,
    written bigint, -- the row's write time, which the next write must outlast
    PRIMARY KEY ((author, ts), kind, item)
);

-- The same rows by user, without the text, and written first. One query says
-- which of a page's posts its reader likes.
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

-- Recounts, each written with the time at which it began.
CREATE TABLE IF NOT EXISTS counts (
    login   text,
    post    text, -- an id, or empty for the user's followers
    counted text, -- likes, comments or followers
    number  int,
    PRIMARY KEY ((login), post, counted)
);

-- The suspended users, in one partition, so that a count leaves them out without
-- reading each user. It is derived from `users`.
CREATE TABLE IF NOT EXISTS suspensions (
    list  text,
    login text,
    PRIMARY KEY ((list), login)
);

-- Rows expire by TTL. One that is erased before then is emptied.
CREATE TABLE IF NOT EXISTS notifications (
    recipient    text,
    id           timeuuid,
    read_through text STATIC, -- the id of the newest that has been read
    sender       text,
    type         text,
    author       text,
    post         text, -- an id, or empty
    comment      text,
    dismissed    boolean, -- the row and its cause stay, so that it is not told again
    PRIMARY KEY ((recipient), id)
) WITH CLUSTERING ORDER BY (id DESC);

-- The first notification of each cause, taken by a lightweight transaction, so
-- that a retry or a second like adds none. Rows expire with their notifications.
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

-- Pointers to posts, written after them. A reader checks each against its post.
CREATE TABLE IF NOT EXISTS tags (
    tag    text,
    month  text, -- such as 2026-01, which bounds the partition
    ts     timeuuid,
    author text,
    PRIMARY KEY ((tag, month), ts, author)
);

-- The partitions of `tags` that are in use, so that a tag's page steps over empty
-- months and a search finds tags by their start.
CREATE TABLE IF NOT EXISTS tag_months (
    list  text, -- the tag's first letter and one of 16 shards, which share the tombstones of a mass deletion
    tag   text,
    month text,
    PRIMARY KEY ((list), tag, month)
);

-- Pointers to the posts of Everyone, which are written in batches after their authors
-- have been answered. One that is removed is emptied, so no read crosses tombstones.
CREATE TABLE IF NOT EXISTS listed_posts (
    day    text, -- such as 2026-01-31, which bounds the partition
    ts     timeuuid,
    author text,
    PRIMARY KEY ((day), ts)
) WITH CLUSTERING ORDER BY (ts DESC);

-- The partitions of `listed_posts`, `reports`, `waiting` and `audit` that are in use.
CREATE TABLE IF NOT EXISTS days (
    list text, -- listed, reports, held, applicants or audit
    day  text,
    PRIMARY KEY ((list), day)
);

-- The words by whose start people are found. It is derived from `users`.
CREATE TABLE IF NOT EXISTS terms (
    list  text, -- a kind of term, its first letter and one of 16 shards
    word  text,
    login text,
    name  text, -- the whole display name, in the form in which it is searched
    PRIMARY KEY ((list), word, login)
);

-- The same rows by user, written first and deleted last. A login's own term needs none.
CREATE TABLE IF NOT EXISTS terms_by_user (
    login text,
    kind  text,
    word  text,
    PRIMARY KEY ((login), kind, word)
);

CREATE TABLE IF NOT EXISTS albums (
    login    text,
    id       timeuuid,
    title    text,
    shared   boolean,
    imported boolean, -- others see it only together with one of its posts
    written  bigint,  -- the row's write time, which the next must outlast
    PRIMARY KEY ((login), id)
) WITH CLUSTERING ORDER BY (id DESC);

-- Pointers to an album's posts. A reader checks each against its post.
CREATE TABLE IF NOT EXISTS album_posts (
    login  text, -- the album's owner
    album  timeuuid,
    ts     timeuuid,
    author text,
    PRIMARY KEY ((login, album), ts, author)
);

-- The same rows by post, written first and deleted last.
CREATE TABLE IF NOT EXISTS post_albums (
    author text,
    ts     timeuuid,
    login  text,
    album  timeuuid,
    PRIMARY KEY ((author), ts, login, album)
);

-- Subscriptions to Web Push.
CREATE TABLE IF NOT EXISTS devices (
    login   text,
    id      blob, -- SHA-256 of the session's token
    details text, -- JSON
    PRIMARY KEY ((login), id)
);

-- The sum of an author's older posts, written with the time at which the count began.
-- A write to one of those posts empties it, in the same mutation.
CREATE TABLE IF NOT EXISTS checkpoints (
    login     text PRIMARY KEY,
    inventory text -- JSON
);

-- The reports that admins have yet to settle. A day that has none left is no longer
-- read, and nor are its tombstones.
CREATE TABLE IF NOT EXISTS reports (
    queue       text, -- its day or, before version 3, open
    id          timeuuid,
    reporter    text,
    accused     text,
    post_author text,
    post        text, -- an id, or empty
    comment     text,
    reason      text,
    PRIMARY KEY ((queue), id)
);

-- What a report is about, as it was when it was reported. It is written after the
-- report and deleted before it.
CREATE TABLE IF NOT EXISTS evidence (
    report       timeuuid,
    position     int,
    display_name text STATIC,
    body         text STATIC,
    alts         frozen<list<text>> STATIC, -- one for each picture
    data         blob,
    PRIMARY KEY ((report), position)
);

-- The people who wait for an account. Every write is a lightweight transaction.
CREATE TABLE IF NOT EXISTS applications (
    shape         text PRIMARY KEY, -- of the login, which keeps lookalikes out
    id            timeuuid,
    login         text,
    display_name  text,
    reason        text,
    password_hash text,
    gateway_id    blob
);

-- Pointers to what waits for a moderator. A reader checks each. As with reports, a day
-- that has none left is no longer read.
CREATE TABLE IF NOT EXISTS waiting (
    list   text,     -- held or applicants
    day    text,
    ts     timeuuid, -- the id of the post or the application
    author text,     -- or the shape of the applicant's login
    PRIMARY KEY ((list, day), ts)
);

-- What moderators, admins and service keys have done. It outlasts the accounts that it names.
CREATE TABLE IF NOT EXISTS audit (
    day     text,
    id      timeuuid,
    actor   text,
    action  text,
    subject text,
    detail  text,
    PRIMARY KEY ((day), id)
) WITH CLUSTERING ORDER BY (id DESC);

-- The few service keys, in one partition. Every write is a lightweight transaction.
CREATE TABLE IF NOT EXISTS service_keys (
    list       text,
    name       text,
    hash       blob,   -- SHA-256 of the key
    created_at bigint, -- seconds since 1970
    PRIMARY KEY ((list), name)
);

-- Small texts of the whole site's: its about page, the certificate of --domain, and how each webhook and load stands.
CREATE TABLE IF NOT EXISTS documents (
    name    text PRIMARY KEY,
    body    text,
    written bigint -- the row's write time, which the next must outlast
);

-- Running totals of posting, which each process writes for itself every few
-- seconds. Cassandra's counters cannot be retried.
CREATE TABLE IF NOT EXISTS activity (
    period text,   -- a UTC date, or all
    minute bigint, -- its start, in seconds since 1970; 0 for all time
    media  text,
    writer text,
    posts  bigint,
    bytes  bigint,
    PRIMARY KEY ((period), minute, media, writer)
);

-- Apps that have registered to use the Mastodon API. One that nobody connects expires by TTL.
CREATE TABLE IF NOT EXISTS apps (
    id         text PRIMARY KEY,
    secret     blob,  -- its SHA-256
    name       text,
    website    text,
    redirects  frozen<list<text>>,
    scopes     text,  -- separated by spaces
    expires_at bigint -- Unix seconds, or 0 once someone has connected it
);

-- The apps that a user has let in. A grant's secret is first a code, which expires
-- by TTL. A lightweight transaction trades that, once, for a row with the token.
CREATE TABLE IF NOT EXISTS grants (
    login      text,
    hash       blob,   -- the SHA-256 of the code or the token
    app_id     text,
    app_name   text,
    scopes     text,
    generation bigint, -- it is valid only for this token generation of the user's
    created_at timestamp,
    is_code    boolean,
    redirect   text,
    challenge  text,   -- PKCE's, if the app sent one
    PRIMARY KEY ((login), hash)
);

-- How far a user's apps have read each timeline.
CREATE TABLE IF NOT EXISTS markers (
    login      text,
    timeline   text,
    last_read  text,
    version    bigint,
    updated_at timestamp,
    PRIMARY KEY ((login), timeline)
);

-- Apps know an account by a number, which is a hash of its login. This is the way
-- back. A row is written when an app is first shown the account.
CREATE TABLE IF NOT EXISTS account_numbers (
    number bigint PRIMARY KEY,
    login  text
);

-- Pictures that apps have sent ahead of their post. Rows expire by TTL within
-- three hours, so no tombstone is needed for longer than that.
CREATE TABLE IF NOT EXISTS uploads (
    login        text,
    id           timeuuid,
    picture      text, -- as JSON; before version 3, the next four, blurhash and data stood for it
    content_type text,
    width        int,
    height       int,
    bytes        int,
    alt          text,
    blurhash     text,
    spare        boolean, -- a deleted post's, kept in case the app posts it again
    post         text,    -- the post that has used it, at position; picture is then empty
    position     int,
    claim        text,    -- taken by a lightweight transaction, so that only one post uses it
    data         blob,
    PRIMARY KEY ((login), id)
) WITH gc_grace_seconds = 10800;

-- Follow-up work, by when it is due. A finished task is emptied and left to expire,
-- and a read starts at a cursor in `jobs`, so none crosses tombstones.
CREATE TABLE IF NOT EXISTS tasks (
    slot     bigint, -- the start of the ten minutes in which it is due
    due      bigint, -- milliseconds since 1970
    id       timeuuid,
    event    text,   -- JSON, or empty once it is finished
    failures int,
    PRIMARY KEY ((slot), due, id)
);

-- Periodic work, and the cursor of `tasks`. Every write is a lightweight
-- transaction, so that one instance has a job at a time.
CREATE TABLE IF NOT EXISTS jobs (
    name     text PRIMARY KEY,
    due      bigint, -- milliseconds since 1970
    cursor   text,
    revision bigint
);

-- Each process that writes or caches rewrites its row every second, and reads the
-- others' to learn whether it may trust its cache. Rows expire by TTL.
CREATE TABLE IF NOT EXISTS roll (
    scope     text,    -- the site or, under LOCAL_QUORUM, one of its datacenters
    process   text,    -- random, and new at each start
    beat      bigint,  -- the row's write time, which rises
    bus       text,    -- where the process announces its changes
    connected boolean, -- whether it reaches Redis
    caches    boolean,
    PRIMARY KEY ((scope), process)
) WITH gc_grace_seconds = 600;

-- People on other servers, whose logins are name@host. Their posts, edges and reactions are in the same tables as anyone's.
CREATE TABLE IF NOT EXISTS remote_users (
    login        text PRIMARY KEY,
    display_name text,
    bio          text,
    avatar       text,
    joined_at    bigint,
    standing     text,
    reserved_for text, -- the login of which a reserved row is another spelling
    revision     bigint
);

-- What federation remembers: the site's key, other servers' actors and objects, what each inbox was sent, and domains' policies.
CREATE TABLE IF NOT EXISTS records (
    shelf      text,
    name       text,
    body       text,   -- JSON
    owner      text,   -- the login with whose deletion it ends, or empty
    expires_at bigint, -- seconds since 1970, or 0
    PRIMARY KEY ((shelf), name)
);

-- One row, written last: a schema that has a version is whole.
CREATE TABLE IF NOT EXISTS site (
    name            text PRIMARY KEY,
    id              uuid,
    schema_version  int,
    oldest_to_serve int, -- a binary of an older schema version refuses to start
    derived_version int, -- derived data is filled in up to this schema version
    restored_from   text,
    backed_up_at    bigint, -- seconds since 1970
    file_check      text,   -- as JSON, what the checks of stored files have found
    secret          text -- signs addresses; the first instance to start makes it
);

INSERT INTO site (name, id, schema_version, oldest_to_serve, derived_version, restored_from)
    VALUES ('site', uuid(), 3, 3, 3, '') IF NOT EXISTS;
