// @ts-check
// Reads a feed through a typed client. docs/apps.md says how to generate img2web.d.ts.
// Usage: node feed.mjs SITE TOKEN

import createClient from "openapi-fetch";

const [baseUrl, token] = process.argv.slice(2);

/** @type {import("openapi-fetch").Client<import("./img2web.js").paths>} */
const site = createClient({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

const feed = await site.GET("/feed", { params: { query: { images: "links" } } });
for (const post of feed.data ?? []) console.log(`${post.login}: ${post.caption}`);

// The status 434 is an error like any other.
const { response, error } = await site.GET("/feed", { params: { query: { login: "nobody" } } });
console.log(response.status, error?.code);
