// @ts-check

import { find } from "./dom.js";
import { discard, isGone, untilReady, upload } from "./uploads.js";
import { say } from "./words.js";

/** @typedef {import("./uploads.js").Upload} Upload */
/** @typedef {{name: string, size: number, alt: string, motion?: boolean, sent?: Upload}} Kept what outlasts a reload, which a file cannot */

/** Pictures go one at a time, so that a slow line finishes some before it fails. */
let queue = Promise.resolve();

/** One picture of a post: its row in the form, and its way to the site. The row fires "changed". */
export class Attachment {
  row = find(document.importNode(find(document, "#attachment", HTMLTemplateElement).content, true), "li", HTMLElement);
  alt = find(this.row, "textarea", HTMLTextAreaElement);
  #motion = find(this.row, ".check input", HTMLInputElement);
  /** @type {Upload | undefined} */
  sent;
  /** Why it cannot be posted as it is. */
  problem = "";
  /** @type {File | undefined} */
  file;
  #sending = new AbortController();

  /** @param {Kept} kept */
  constructor({ name, size, alt, motion, sent }) {
    this.name = name;
    this.size = size;
    this.sent = sent;
    this.alt.value = alt;
    find(this.row, "bdi", HTMLElement).textContent = name;
    this.alt.ariaLabel = say("Description of %s", name);
    this.#motion.checked = !!motion;
    this.#motion.addEventListener("change", () => {
      this.#sendAgain();
      this.#announce();
    });
    if (sent) this.#follow(sent);
    else this.#lose();
  }

  /** @returns {Kept} */
  toJSON() {
    return { name: this.name, size: this.size, alt: this.alt.value, motion: this.#motion.checked, sent: this.sent };
  }

  get isOnItsWay() {
    return !this.isReady && !this.problem;
  }

  get isReady() {
    return this.sent?.state === "ready";
  }

  /** @param {File} file */
  send(file) {
    [this.file, this.sent, this.problem] = [file, undefined, ""];
    this.#show(0);
    queue = queue.then(async () => {
      try {
        // The next picture need not wait for a clip to be converted.
        this.#follow(await upload(file, this.#motion.checked, this.#sending.signal, (state) => this.#show(state)));
      } catch (error) {
        this.#fail(error);
      }
    });
  }

  /** @param {Upload} sent */
  async #follow(sent) {
    this.sent = sent;
    this.#show("");
    try {
      this.sent = await untilReady(sent, this.#sending.signal, ({ progress }) => {
        this.#show(progress / 100);
        find(this.row, ".state span", HTMLElement).textContent = say("Converting…");
        this.row.dispatchEvent(new CustomEvent("changed", { bubbles: true }));
      });
      this.#show("");
      this.#announce();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    this.problem = error instanceof Error ? error.message : say("it could not be sent");
    this.#show(this.problem);
    this.#announce();
  }

  #announce() {
    this.row.dispatchEvent(new CustomEvent("changed", { bubbles: true, detail: this }));
  }

  /**
   * Sends the file again if the site no longer has it.
   * @param {boolean} isSpent says that an earlier try has taken the upload, though the site may still list it.
   */
  async recheck(isSpent) {
    if (this.sent && (isSpent || (await isGone(this.sent)))) this.#sendAgain();
  }

  #sendAgain() {
    if (this.sent) discard(this.sent);
    if (this.file) this.send(this.file);
    else this.#lose();
  }

  remove() {
    this.#sending.abort();
    if (this.sent) discard(this.sent);
    this.row.remove();
  }

  #lose() {
    [this.sent, this.problem] = [undefined, say("choose it again, since the site does not have it")];
    this.#show(this.problem);
  }

  /** @param {number | string} state is the part that is sent, or words. */
  #show(state) {
    const bar = find(this.row, "progress", HTMLProgressElement);
    bar.hidden = typeof state === "string";
    if (typeof state === "number") bar.value = state;
    find(this.row, ".state span", HTMLElement).textContent = typeof state === "string" ? state : "";
    this.row.classList.toggle("refused", !!this.problem);
    find(this.row, ".check", HTMLElement).hidden = !this.sent?.has_motion && !this.#motion.checked;
    this.#motion.disabled = !this.sent && !this.problem;
    // The site's preview is there for every format, such as HEIC, which most browsers cannot show.
    const preview = find(this.row, "img", HTMLImageElement);
    preview.hidden = !this.sent;
    if (this.sent) preview.src = this.sent.thumbnail_url;
  }
}
