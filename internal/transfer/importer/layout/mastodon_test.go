package layout

import (
	"strings"
	"testing"
)

func TestMastodonsHTMLBecomesWhatWasTyped(t *testing.T) {
	for content, want := range map[string]string{
		"<p>a &lt;b&gt; &amp;amp;<br />c<br>d</p><p>海</p>":                                                               "a <b> &amp;\nc\nd\n\n海",
		`<a href="https://social.example/tags/tide" rel="tag">#<span>Tide</span></a>`:                                    "#Tide",
		`<span class="h-card"><a href="https://other.example/@bob">@<span>bob</span></a></span>!`:                        "@bob@other.example!",
		`<a href="https://other.example/@bob">@<span>bob@other.example</span></a>`:                                       "@bob@other.example",
		`<a href="https://a.example/b"><span class="invisible">https://</span><span>a.example</span><span>/b</span></a>`: "https://a.example/b",
		`<a href="https://a.example/b">my page</a></a>`:                                                                  "my page (https://a.example/b)",
	} {
		if got := plainText(content); got != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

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
