// A server made of Fedify, with one person. It keeps only what Fedify has verified and parsed, and a test drives it under /control.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { createFederation, generateCryptoKeyPair, MemoryKvStore } from "@fedify/fedify";
import { Accept, Announce, Create, Delete, Document, Endpoints, Follow, Like, Mention, Note, Person, PUBLIC_COLLECTION, Tombstone, Undo, Update } from "@fedify/vocab";

const [origin, port, picturePath] = process.argv.slice(2);
const identifier = "fay";
const keys = await generateCryptoKeyPair("RSASSA-PKCS1-v1_5");
const federation = createFederation({ kv: new MemoryKvStore(), allowPrivateAddress: true });
/** @type {Map<string, import("@fedify/vocab").Actor>} */
const followers = new Map();
/** @type {{Notes: Record<string, object>, Likes: number, Reposts: number}} */
const stored = { Notes: {}, Likes: 0, Reposts: 0 };
/** @type {Note} */
let note;
/** @type {{person: Person, follow: Follow}} */
let following;

federation
  .setActorDispatcher("/users/{identifier}", async (ctx, asked) => asked !== identifier ? null : new Person({
    id: ctx.getActorUri(identifier), preferredUsername: identifier, inbox: ctx.getInboxUri(identifier),
    endpoints: new Endpoints({ sharedInbox: ctx.getInboxUri() }), publicKey: (await ctx.getActorKeyPairs(identifier))[0].cryptographicKey,
  }))
  .setKeyPairsDispatcher(() => [keys]);

const newId = () => new URL(`/things/${crypto.randomUUID()}`, origin);

/** @param {unknown} _ @param {Create | Update} activity */
async function keep(_, activity) {
  const got = await activity.getObject();
  if (!(got instanceof Note)) return;
  const attached = await Array.fromAsync(got.getAttachments());
  stored.Notes[`${got.id}`] = { Content: `${got.content}`, Parent: got.replyTargetId?.href, Alts: attached.map((file) => `${file.name}`), Pictures: attached.map((file) => file instanceof Document && `${file.url}`) };
}

federation
  .setInboxListeners("/users/{identifier}/inbox", "/inbox")
  .on(Follow, async (ctx, follow) => {
    const follower = await follow.getActor();
    assert(follower);
    followers.set(`${follower.id}`, follower);
    await ctx.sendActivity({ identifier }, follower, new Accept({ id: newId(), actor: follow.objectId, object: follow }));
  })
  .on(Undo, async (_, undo) => void ((await undo.getObject()) instanceof Follow && followers.delete(`${undo.actorId}`)))
  .on(Create, keep)
  .on(Update, keep)
  .on(Delete, (_, deletion) => void delete stored.Notes[`${deletion.objectId}`])
  .on(Like, (_, like) => void (stored.Likes += Number(like.objectId?.href === note.id?.href)))
  .on(Announce, (_, announce) => void (stored.Reposts += Number(announce.objectId?.href === note.id?.href)))
  .onError((_, error) => console.error(error));

const ctx = federation.createContext(new URL(origin), undefined);
const actor = ctx.getActorUri(identifier);
/** @typedef {new (fields: object) => import("@fedify/vocab").Activity} Kind */
/** @type {(to: import("@fedify/vocab").Actor[], Type: Kind, fields: object) => Promise<void>} */
const send = (to, Type, fields) => ctx.sendActivity({ identifier }, to, new Type({ id: newId(), actor, to: PUBLIC_COLLECTION, ...fields }));
/** @type {(Type: Kind, object: Note | Tombstone) => Promise<void>} */
const spread = (Type, object) => send([...followers.values()], Type, { object });

/** @type {Record<string, (argument: string) => unknown>} */
const controls = {
  stored: () => ({ ...stored, Followers: followers.size }),
  async follow(address) {
    const person = await ctx.lookupObject(`@${address}`);
    assert(person instanceof Person);
    following = { person, follow: new Follow({ id: newId(), actor, object: person.id }) };
    await ctx.sendActivity({ identifier }, person, following.follow);
  },
  unfollow: () => send([following.person], Undo, { object: following.follow }),
  post(content) {
    const attachments = [1, 2].map((n) => new Document({ mediaType: "image/png", name: `alt ${n}`, url: new URL(`/picture?${n}`, origin) }));
    return spread(Create, (note = new Note({ id: newId(), attribution: actor, to: PUBLIC_COLLECTION, content, attachments })));
  },
  edit: (content) => spread(Update, (note = note.clone({ content }))),
  remove: () => spread(Delete, new Tombstone({ id: note.id })),
  async react(id) {
    const theirs = await ctx.lookupObject(id);
    assert(theirs);
    const reply = new Note({ id: newId(), attribution: actor, to: PUBLIC_COLLECTION, content: "their reply", replyTarget: theirs.id, tags: [new Mention({ href: theirs.attributionId })] });
    await send([following.person], Create, { object: reply });
    for (const Type of [Like, Announce]) await send([following.person], Type, { object: theirs.id });
  },
};

/** @param {Request} request */
async function answer(request) {
  const { pathname, searchParams } = new URL(request.url);
  if (pathname === "/picture") return new Response(readFileSync(picturePath), { headers: { "Content-Type": "image/png" } });
  if (pathname.startsWith("/control/")) return Response.json((await controls[pathname.slice("/control/".length)](searchParams.get("with") ?? "")) ?? {});
  return federation.fetch(request, { contextData: undefined });
}

createServer(async (incoming, outgoing) => {
  const body = incoming.method === "POST" ? await buffer(incoming) : undefined;
  const headers = Object.entries(incoming.headers).map(/** @returns {[string, string]} */ ([name, value]) => [name, `${value}`]);
  const response = await answer(new Request(origin + incoming.url, { method: incoming.method, headers, body }))
    .catch((error) => new Response(error.stack, { status: 500 }));
  outgoing.writeHead(response.status, [...response.headers].flat()).end(Buffer.from(await response.arrayBuffer()));
}).listen(Number(port), "127.0.0.1");
