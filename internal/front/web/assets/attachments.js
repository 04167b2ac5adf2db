// @ts-check

import { find } from "./dom.js";
import { complain, inBytes } from "./messages.js";

/** What a request keeps for its texts, besides the files. */
const textBytes = 256 * 2 ** 10;

/** The pictures chosen for a post, each with a preview and a field for its alt text. */
export class Attachments {
  /** @type {Map<Element, File>} */
  #files = new Map();
  #form;
  #dropzone;
  #picker;
  #list;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#list = find(form, ".attachments", HTMLElement);
    this.#dropzone = find(form, ".dropzone", HTMLElement);
    this.#picker = find(this.#dropzone, "input", HTMLInputElement);
    this.#listen();
  }

  /** In the order of their alt texts. */
  get files() {
    return [...this.#list.children].flatMap((item) => this.#files.get(item) ?? []);
  }

  /**
   * Marks the picture that was refused, and returns its file's name.
   * @param {number} index
   */
  blame(index) {
    this.#list.children[index]?.classList.add("refused");
    return this.files[index]?.name;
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
    for (const file of files) {
      const objection = this.#objectionTo(file);
      if (objection) problems.push(`${file.name} was left out: ${objection}.`);
      else this.#add(file);
    }
    this.#renumber();
    complain(this.#form, ...(problems.length ? [problems.join(" ")] : []));
  }

  get #isFull() {
    return this.#files.size >= Number(this.#form.dataset.maxPictures);
  }

  /** @param {File} file */
  #objectionTo(file) {
    const maxFile = Number(this.#form.dataset.maxFile);
    const maxBody = Number(this.#form.dataset.maxBody);
    const total = this.files.reduce((sum, { size }) => sum + size, file.size);
    if (this.#isFull) return `a post holds up to ${this.#files.size} pictures`;
    if (file.type.startsWith("video/")) return "it is a video";
    if (file.size > maxFile) return `it is over ${inBytes(maxFile)}`;
    if (total > maxBody - textBytes) return `with it the pictures would come to ${inBytes(total)}, and one post takes under ${inBytes(maxBody)}`;
    return file.size === 0 ? "it is empty" : "";
  }

  /** @param {File} file */
  #add(file) {
    const item = find(document.importNode(find(document, "#attachment", HTMLTemplateElement).content, true), "li", HTMLElement);
    const preview = find(item, "img", HTMLImageElement);
    preview.src = URL.createObjectURL(file);
    // The server reads formats, such as HEIC, that most browsers cannot show.
    preview.addEventListener("error", () => (preview.hidden = true));
    find(item, ".meta", HTMLElement).textContent = file.name;
    find(item, "textarea", HTMLElement).ariaLabel = `Description of ${file.name}`;

    /** @type {(selector: string, label: string, act: () => void) => void} */
    const handle = (selector, label, act) => {
      const button = find(item, selector, HTMLButtonElement);
      button.ariaLabel = button.title = label;
      button.addEventListener("click", () => {
        act();
        this.#renumber();
        complain(this.#form);
        item.scrollIntoView({ block: "nearest" });
        if (!item.isConnected) this.#picker.focus({ preventScroll: true });
      });
    };
    // It is the neighbour that moves, so that the button keeps its focus.
    handle("[data-move='-1']", `Move ${file.name} earlier`, () => item.after(item.previousElementSibling ?? ""));
    handle("[data-move='1']", `Move ${file.name} later`, () => item.before(item.nextElementSibling ?? ""));
    handle("[data-remove]", `Remove ${file.name}`, () => {
      URL.revokeObjectURL(preview.src);
      this.#files.delete(item);
      item.remove();
    });
    this.#files.set(item, file);
    this.#list.append(item);
  }

  #renumber() {
    [...this.#list.children].forEach((item, index) => (find(item, ".count", HTMLElement).textContent = String(index + 1)));
    this.#dropzone.hidden = this.#isFull;
  }
}
