// @ts-check
// Each page works without these scripts, and starts those that it has a use for.

import { chooseAllOnRequest } from "./choose.js";
import { playClipsInPlace } from "./clips.js";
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
import { returnToPlace } from "./place.js";
import { offerPush } from "./push.js";
import { announceNotifications, replyInPlace } from "./reactions.js";
import { suggestLogin } from "./signup.js";
import { ignoreSecondTaps } from "./taps.js";
import { localizeTimes } from "./times.js";
import { keepFresh } from "./update.js";

// A confirmation should not come back with a reload, or travel with a shared link.
// A page with a data-address is asked for by that from now on.
const address = new URL(document.querySelector("[data-address]")?.getAttribute("data-address") ?? location.href, location.href);
for (const name of ["done", "at"]) if (address.searchParams.has(name)) address.searchParams.delete(name);
if (address.href !== location.href) history.replaceState(history.state, "", address);

const composer = document.querySelector("form.composer");
if (composer instanceof HTMLFormElement) enhanceComposer(composer);

const news = document.querySelector(".news");
if (news instanceof HTMLElement) announceNewPosts(news);

if (accountOf(document)) {
  announceNotifications();
  listenToEvents();
}

ignoreSecondTaps();
offerPush();
sendFormsInPlace();
suggestLogin();
replyInPlace();
keepDrafts();
keepFresh();
enhanceGalleries();
playClipsInPlace();
loadWhatIsNear();
copyOnRequest();
chooseAllOnRequest();
onEachUpdate(localizeTimes);
returnToPlace().then(scrollEndlessly);
