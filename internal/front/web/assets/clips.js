// @ts-check
// A clip is its poster until it is tapped, so nothing more is loaded and no sound starts before that.

import { find, on } from "./dom.js";

/** A clip that has left the screen is no longer heard. */
const watcher = new IntersectionObserver((entries) => {
  for (const { target, intersectionRatio } of entries) {
    if (intersectionRatio < 0.1 && target instanceof HTMLVideoElement && document.fullscreenElement !== target) target.pause();
  }
}, { threshold: 0.1 });

/**
 * Puts the posters back.
 * @param {ParentNode} within
 */
export function stopClips(within) {
  for (const video of within.querySelectorAll("video")) {
    watcher.unobserve(video);
    video.parentElement?.removeAttribute("data-scripted");
    video.remove();
    // This ends the download.
    video.removeAttribute("src");
    video.load();
  }
}

/**
 * Plays a clip over its poster, in place of any other.
 * @param {Element} clip
 * @param {boolean} [isMuted]
 */
export function playClip(clip, isMuted = false) {
  stopClips(document);
  const button = find(clip, ".play", HTMLAnchorElement);
  const poster = find(clip, "img:not(.blur)", HTMLImageElement);
  const isLive = button.matches(".live");
  const video = Object.assign(document.createElement("video"), {
    src: button.href, poster: poster.currentSrc, ariaLabel: poster.alt, className: isLive ? "live" : "", controls: !isLive, muted: isMuted, playsInline: true,
  });
  if (isLive) for (const type of ["ended", "error"]) video.addEventListener(type, () => video.isConnected && stopClips(clip));
  clip.toggleAttribute("data-scripted", true);
  clip.append(video);
  watcher.observe(video);
  if (!isLive) video.focus({ preventScroll: true });
  // If the browser refuses, its controls are still there.
  video.play().catch(() => {});
}

export function playClipsInPlace() {
  on("click", ".clip > .play", HTMLAnchorElement, (button, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || !button.parentElement) return;
    event.preventDefault();
    playClip(button.parentElement);
  });
}
