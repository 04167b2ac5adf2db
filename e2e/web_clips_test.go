package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

const (
	playing    = `(video => !!video && video.videoWidth + "x" + video.videoHeight + " " + (video.currentTime > 0) + " " + video.muted)(document.querySelector("video"))`
	loadedClip = `performance.getEntriesByType("resource").some(file => file.name.endsWith("/video"))`
)

func TestWebAClipIsConvertedPostedAndPlayed(t *testing.T) {
	browser, _ := startWebSite(t).member("ada")
	film := filepath.Join(t.TempDir(), "film.webm")
	testenv.Check(t, os.WriteFile(film, testenv.Clip(t, "webm", testenv.VP8), 0o600))
	browser.Open("/app/new")
	browser.ChooseFiles(".dropzone input", film)
	browser.WaitFor(countOf(".attachment img:not([hidden])"), "1")
	browser.Tap(".composer .primary")
	browser.WaitForText(".play", "Play 0:02")
	browser.WaitFor(loadedClip+` + " " + `+countOf("video"), "false 0")
	newTour(t, browser).check("clip")

	browser.Tap(".play")
	browser.WaitFor(playing, "160x96 true false")
	// The first second is coloured, and the rest is white.
	for at, want := range map[string]string{"0.5": "false", "1.5": "true"} {
		browser.WaitFor(`new Promise(resolve => {
			const video = document.querySelector("video"), canvas = new OffscreenCanvas(1, 1).getContext("2d");
			video.pause();
			video.onseeked = () => { canvas.drawImage(video, 0, 0, 1, 1); resolve(canvas.getImageData(0, 0, 1, 1).data[1] > 230) };
			video.currentTime = `+at+`;
		})`, want)
	}
	browser.Reload()
	browser.Eval(`document.querySelector(".gallery .frame").focus()`)
	browser.PressEnter()
	browser.WaitFor(countOf(".viewer[open] video[controls]")+` + " " + `+playing, "1 160x96 true false")
	browser.Tap(".viewer form button")
	browser.WaitFor(countOf("video"), "0")
	wantQuietConsole(t, browser)
}

func TestWebAMotionPhotoMovesOnlyIfItsAuthorSaysSo(t *testing.T) {
	browser, _ := startWebSite(t).member("ada")
	browser.Open("/app/new")
	browser.Choose(".dropzone input", append(testenv.Photo(t, 1, 640, 384), testenv.Clip(t, "mp4", testenv.H264)...))
	browser.Tap(".attachment .check")
	browser.WaitFor(`document.querySelector(".attachment .check input").matches(":checked:enabled")`, "true")
	newTour(t, browser).check("motion-photo")
	browser.Tap(".composer .primary")
	browser.WaitForText(".play", "Live")
	newTour(t, browser).check("live-photo")
	browser.Eval(`addEventListener("playing", ({target}) => window.wasMuted = target.muted, true)`)
	browser.Tap(".gallery .frame")
	browser.WaitFor(`window.wasMuted + " " + `+countOf("video"), "true 0")
	wantQuietConsole(t, browser)
}
