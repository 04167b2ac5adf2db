// @ts-check
// Each page works without these scripts, and starts those that it has a use for.

import { enhanceComposer } from "./compose.js";
import { sendFormsOnce, subscribeInPlace } from "./forms.js";
import { announceNewPosts } from "./news.js";
import { scrollEndlessly } from "./scroll.js";

const composer = document.querySelector("form.composer");
if (composer instanceof HTMLFormElement) enhanceComposer(composer);

const news = document.querySelector(".news");
if (news instanceof HTMLElement) announceNewPosts(news);

scrollEndlessly();
subscribeInPlace();
sendFormsOnce();

// A confirmation should not come back with a reload, or travel with a shared link.
const address = new URL(location.href);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}
