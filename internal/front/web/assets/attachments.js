// @ts-check

import { Attachment } from "./attachment.js";
import { find } from "./dom.js";
import { complain, inBytes } from "./messages.js";
import { say } from "./words.js";

/** The pictures chosen for a post, in order. The form hears "changed" whenever they do. */
export class Attachments {
  /** @type {Map<Element, Attachment>} */
  #byRow = new Map();
  #form;
  #dropzone;
  #picker;
  #list;

  /**
   * @param {HTMLFormElement} form
   * @param {import("./attachment.js").Kept[]} kept
   */
  constructor(form, kept) {
    this.#form = form;
    this.#list = find(form, ".attachments", HTMLElement);
    this.#dropzone = find(form, ".dropzone", HTMLElement);
    this.#picker = find(this.#dropzone, "input", HTMLInputElement);
    for (const picture of kept) this.#add(picture);
    this.#renumber();
    this.#listen();
  }

  get all() {
    return [...this.#list.children].flatMap((row) => this.#byRow.get(row) ?? []);
  }

  #listen() {
    this.#picker.addEventListener("change", () => {
      this.#addAll([...(this.#picker.files ?? [])]);
      this.#picker.value = "";
    });
    document.addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
    // The whole page takes a drop, since a near miss would leave it for the picture.
    document.addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      this.#dropzone.classList.add("armed");
    });
    for (const type of ["dragleave", "drop"]) {
      document.addEventListener(type, () => this.#dropzone.classList.remove("armed"));
    }
    this.#form.addEventListener("changed", () => this.#renumber());
  }

  /**
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  #receive(event, transfer) {
    // Word processors copy a picture of the text along with the text.
    if (!transfer?.files.length || transfer.types.includes("text/rtf")) return;
    event.preventDefault();
    if (!this.#form.ariaBusy) this.#addAll([...transfer.files]);
  }

  /** @param {File[]} files */
  #addAll(files) {
    const problems = [];
    const before = this.all;
    for (const file of files) {
      // After a reload, a picture that is chosen again takes its old place, and one that the site has is not doubled.
      const known = before.find(({ name, size, file: held }) => !held && name === file.name && size === file.size);
      const objection = known ? "" : this.#objectionTo(file);
      if (objection) problems.push(say("%s was left out: %s.", file.name, objection));
      else if (known?.sent) known.file = file;
      else (known ?? this.#add({ name: file.name, size: file.size, alt: "" })).send(file);
    }
    this.#form.dispatchEvent(new CustomEvent("changed"));
    complain(this.#form, ...(problems.length ? [problems.join(" ")] : []));
  }

  get #isFull() {
    return this.#byRow.size >= Number(this.#form.dataset.maxPictures);
  }

  /** @param {File} file */
  #objectionTo(file) {
    const isClip = file.type.startsWith("video/") || /\.(mov|mp4|webm)$/i.test(file.name);
    const maxFile = Number(isClip ? this.#form.dataset.maxClip : this.#form.dataset.maxFile);
    if (this.#isFull) return say("a post holds up to %d pictures", this.#byRow.size);
    if (maxFile === 0) return say("it is a video, and this site has no ffmpeg");
    if (file.size > maxFile) return say("it is over %s", inBytes(maxFile));
    return file.size === 0 ? say("it is empty") : "";
  }

  /** @param {import("./attachment.js").Kept} kept */
  #add(kept) {
    const picture = new Attachment(kept);
    const { row, name } = picture;
    /** @type {(selector: string, label: string, act: () => void) => void} */
    const handle = (selector, label, act) => {
      const button = find(row, selector, HTMLButtonElement);
      button.ariaLabel = button.title = label;
      button.addEventListener("click", () => {
        act();
        this.#form.dispatchEvent(new CustomEvent("changed"));
        complain(this.#form);
        row.scrollIntoView({ block: "nearest" });
        if (!row.isConnected) this.#picker.focus({ preventScroll: true });
      });
    };
    // It is the others that move, so that the button keeps its focus.
    handle("[data-move='first']", say("Move %s first", name), () => row.after(...this.all.slice(0, this.all.indexOf(picture)).map((other) => other.row)));
    handle("[data-move='-1']", say("Move %s earlier", name), () => row.after(row.previousElementSibling ?? ""));
    handle("[data-move='1']", say("Move %s later", name), () => row.before(row.nextElementSibling ?? ""));
    handle("[data-remove]", say("Remove %s", name), () => {
      picture.remove();
      this.#byRow.delete(row);
    });
    this.#byRow.set(row, picture);
    this.#list.append(row);
    return picture;
  }

  #renumber() {
    this.all.forEach(({ row }, index) => (find(row, ".count", HTMLElement).textContent = String(index + 1)));
    this.#dropzone.hidden = this.#isFull && this.all.every(({ sent, file }) => sent || file);
  }
}
