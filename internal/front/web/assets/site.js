// @ts-check
// Each page works without these scripts, and starts those that it has a use for.

import { enhanceComposer } from "./compose.js";
import { copyOnRequest } from "./copy.js";
import { accountOf, onEachUpdate } from "./dom.js";
import { keepDrafts } from "./drafts.js";
import { listenToEvents } from "./events.js";
import { sendFormsInPlace } from "./forms.js";
import { enhanceGalleries } from "./gallery.js";
import { scrollEndlessly } from "./list.js";
import { loadWhatIsNear } from "./near.js";
import { announceNewPosts } from "./news.js";
import { announceNotifications, replyInPlace } from "./reactions.js";
import { localizeTimes } from "./times.js";
import { keepFresh } from "./update.js";

// A confirmation should not come back with a reload, or travel with a shared link.
const address = new URL(location.href);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}

const composer = document.querySelector("form.composer");
if (composer instanceof HTMLFormElement) enhanceComposer(composer);

const news = document.querySelector(".news");
if (news instanceof HTMLElement) announceNewPosts(news);

if (accountOf(document)) {
  announceNotifications();
  listenToEvents();
}

sendFormsInPlace();
replyInPlace();
keepDrafts();
keepFresh();
enhanceGalleries();
loadWhatIsNear();
copyOnRequest();
onEachUpdate(localizeTimes);
scrollEndlessly();
