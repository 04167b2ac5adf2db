// @ts-check
// Uses a site through masto.js, as a web app would. Arguments: the site's address, a picture, and the app's own address.
// To have someone sign in, it prints "consent LOGIN ADDRESS" and reads the code.

import assert from "node:assert/strict";
import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { createOAuthAPIClient, createRestAPIClient } from "masto";

/** @typedef {import("masto").mastodon.rest.Client} Client */
/** @typedef {import("masto").mastodon.v1.Status} Status */

const [url, picture, redirectUri] = process.argv.slice(2);
const codes = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const scope = "read write follow push";
const app = await createRestAPIClient({ url }).v1.apps.create({ clientName: "masto.js", redirectUris: redirectUri, scopes: scope });
const client = { clientId: app.clientId ?? "", clientSecret: app.clientSecret ?? "" };

/** @param {string} login */
async function signIn(login) {
  const codeVerifier = randomUUID() + randomUUID();
  const query = new URLSearchParams({
    response_type: "code", client_id: client.clientId, redirect_uri: redirectUri, scope,
    code_challenge: createHash("sha256").update(codeVerifier).digest("base64url"), code_challenge_method: "S256",
  });
  console.log("consent", login, `${url}/oauth/authorize?${query}`);
  const code = (await codes.next()).value;
  const claim = { ...client, redirectUri, code, codeVerifier };
  const token = await createOAuthAPIClient({ url }).token.create({ grantType: "authorization_code", ...claim });
  return createRestAPIClient({ url, accessToken: token.accessToken });
}

/**
 * @param {Client} api
 * @param {string} status
 */
async function post(api, status) {
  const media = await api.v2.media.create({ file: new Blob([readFileSync(picture)]), description: "noise" });
  return api.v1.statuses.create({ status, mediaIds: [media.id] });
}

/** @param {Status[]} statuses */
const ids = (statuses) => statuses.map(({ id }) => id);

const [ada, bob] = [await signIn("ada"), await signIn("bob")];
assert.equal((await ada.v2.instance.fetch()).configuration.statuses.maxMediaAttachments, 20);
const adaId = (await bob.v2.search.list({ q: "@ada" })).accounts[0].id;
const bobId = (await bob.v1.accounts.verifyCredentials()).id;
assert.ok((await bob.v1.accounts.$select(adaId).follow()).following);

// Posting, and paging down and up again.
/** @type {Status[]} */
const posts = [];
for (let n = 0; n < 7; n++) posts.unshift(await post(ada, `Number ${n}`));
const [first, downwards, upwards] = [posts[6], /** @type {string[]} */ ([]), [posts[6].id]];
for await (const page of bob.v1.timelines.home.list({ limit: 3 })) downwards.push(...ids(page));
for await (const page of bob.v1.timelines.home.list({ limit: 2, minId: first.id }).setDirection("prev")) upwards.unshift(...ids(page));
assert.deepEqual([downwards, upwards], [ids(posts), ids(posts)]);
await assert.rejects(ada.v1.statuses.create({ status: "Only words" }), { statusCode: 422, message: /attach one/ });
await assert.rejects(ada.v1.statuses.create({ status: "Psst", visibility: "direct" }), { statusCode: 422, message: /no direct messages/ });

// Editing, reacting and deleting.
const { id } = first.mediaAttachments[0];
const edited = await ada.v1.statuses.$select(first.id).update({ status: "Edited", mediaIds: [id], mediaAttributes: [{ id, description: "static" }] });
assert.equal(edited.mediaAttachments[0].description, "static");
assert.ok((await bob.v1.statuses.$select(first.id).favourite()).favourited);
const reply = await bob.v1.statuses.create({ status: "Nice", inReplyToId: first.id });
assert.deepEqual(ids((await ada.v1.statuses.$select(first.id).context.fetch()).descendants), [reply.id]);
assert.deepEqual((await ada.v1.notifications.list()).map(({ type }) => type), ["mention", "favourite", "follow"]);
await ada.v1.notifications.clear();
assert.equal((await ada.v1.statuses.$select(posts[0].id).remove()).text, "Number 6");

// A locked account, whose pictures still load without a token.
assert.ok((await bob.v1.accounts.updateCredentials({ locked: true, avatar: new Blob([readFileSync(picture)]) })).locked);
const secret = await post(bob, "Secret");
assert.ok((await ada.v1.accounts.$select(bobId).follow()).requested);
await assert.rejects(ada.v1.statuses.$select(secret.id).fetch(), { statusCode: 404 });
await bob.v1.followRequests.$select(adaId).authorize();
const seen = await ada.v1.statuses.$select(secret.id).fetch();
for (const address of [seen.mediaAttachments[0].url, seen.account.avatar]) assert.equal((await fetch(address ?? "")).status, 200);

// A block.
assert.ok((await ada.v1.accounts.$select(bobId).block()).blocking);
assert.deepEqual(ids(await bob.v1.timelines.home.list()), [secret.id]);
await assert.rejects(bob.v1.statuses.$select(first.id).favourite(), { statusCode: 404 });
await codes.return?.();
process.stdin.destroy();
