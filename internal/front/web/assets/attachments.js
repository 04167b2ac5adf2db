// @ts-check

import { find } from "./dom.js";

/** The pictures chosen for a post, each with a preview and a field for its alt text. */
export class Attachments {
  /** @type {Map<Element, File>} */
  #files = new Map();
  #form;
  #dropzone;
  #picker;
  #complain;

  /**
   * @param {HTMLFormElement} form
   * @param {(problem: string) => void} complain is given "" when there is no problem any more.
   */
  constructor(form, complain) {
    this.#form = form;
    this.#complain = complain;
    this.#dropzone = find(form, ".dropzone", HTMLElement);
    this.#picker = find(this.#dropzone, "input", HTMLInputElement);
    this.#listen();
  }

  /** In the order of their alt texts. */
  get files() {
    return [...this.#files.values()];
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
    this.#addAll([...transfer.files]);
  }

  /** @param {File[]} files */
  #addAll(files) {
    const problems = [];
    for (const file of files) {
      const objection = this.#objectionTo(file);
      if (objection) problems.push(`${file.name} was left out: ${objection}.`);
      else this.#add(file);
    }
    this.#complain(problems.join(" "));
  }

  get #isFull() {
    return this.#files.size >= Number(this.#form.dataset.maxPictures);
  }

  /** @param {File} file */
  #objectionTo(file) {
    const maxBytes = Number(this.#form.dataset.maxBytes);
    if (this.#isFull) return `a post holds up to ${this.#files.size} pictures`;
    if (file.size > maxBytes) return `it is over ${maxBytes / 2 ** 20} MiB`;
    return file.size === 0 ? "it is empty" : "";
  }

  /** @param {File} file */
  #add(file) {
    const item = find(document.importNode(find(document, "#attachment", HTMLTemplateElement).content, true), "li", HTMLElement);
    const preview = find(item, "img", HTMLImageElement);
    preview.src = URL.createObjectURL(file);
    preview.alt = file.name;
    // The server reads formats, such as HEIC, that most browsers cannot show.
    preview.addEventListener("error", () => {
      preview.hidden = true;
      find(item, ".meta", HTMLElement).textContent = file.name;
    });
    const remove = find(item, "button", HTMLButtonElement);
    remove.setAttribute("aria-label", `Remove ${file.name}`);
    remove.addEventListener("click", () => {
      URL.revokeObjectURL(preview.src);
      this.#files.delete(item);
      item.remove();
      this.#complain("");
      this.#dropzone.hidden = false;
      this.#picker.focus();
    });
    this.#files.set(item, file);
    find(this.#form, ".attachments", HTMLElement).append(item);
    this.#dropzone.hidden = this.#isFull;
  }
}
