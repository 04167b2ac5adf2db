package layout

import (
	"strings"
	"testing"
)

func TestAMastodonPostIsPublishedWholeOrNotAtAll(t *testing.T) {
	post := func(attachments string) string {
		return `{"type": "Create", "object": {"to": ["as:Public"], "published": "1970-01-01T00:00:07Z", "attachment": [` + attachments + `]}}`
	}
	const a, b = mediaFolder + "a.png", mediaFolder + "b.mp3"
	for items, want := range map[string]map[string]any{
		post(`{"url": "` + a + `"}, {"url": "` + b + `", "mediaType": "audio/mpeg"}`): {a: "@7", b: SkipNotPicture},
		post(`{"url": "` + a + `"}, {"url": "c.png"}`): {
			outboxName: `a post's picture "c.png" is missing; name the post's other files as sources to post them`, b: skipUnlisted,
		},
		post(`{"url": "`+a+`"}`) + `, "` + strings.Repeat("x", 2*maxActivityBytes) + `"`: {
			outboxName: "this list of an archive from Mastodon cannot be read", a: skipUnlisted, b: skipUnlisted,
		},
	} {
		tree{outboxName: `{"orderedItems": [` + items + `]}`, a: "", b: ""}.want(t, "m.zip/", want)
	}
}
