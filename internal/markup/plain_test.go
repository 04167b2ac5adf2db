package markup

import "testing"

func TestMastodonsHTMLBecomesWhatWasTyped(t *testing.T) {
	for content, want := range map[string]string{
		"<p>a &lt;b&gt; &amp;amp;<br />c<br>d</p><p>海</p>":                                                               "a <b> &amp;\nc\nd\n\n海",
		`<a href="https://social.example/tags/tide" rel="tag">#<span>Tide</span></a>`:                                    "#Tide",
		`<span class="h-card"><a href="https://other.example/@bob">@<span>bob</span></a></span>!`:                        "@bob@other.example!",
		`<a href="https://other.example/@bob">@<span>bob@other.example</span></a>`:                                       "@bob@other.example",
		`<a href="https://a.example/b"><span class="invisible">https://</span><span>a.example</span><span>/b</span></a>`: "https://a.example/b",
		`<a href="https://a.example/b">my page</a></a>`:                                                                  "my page (https://a.example/b)",
	} {
		if got := Plain(content); got != want {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}
