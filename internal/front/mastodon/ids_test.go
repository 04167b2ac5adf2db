package mastodon

import (
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

// Apps store ids, so these must never change.
func TestIDsAreSpelledAsTheyAlwaysWere(t *testing.T) {
	id, _ := blog.ParsePostID("c232ab00-9414-11ec-b3c8-9f6bdeced846")
	const post, ada = "129157001002684697603695238590017460422", "3297636060252690398"
	if got := (statusRef{post: blog.PostRef{Author: "ada", ID: id}}).id(); got != post+ada+strings.Repeat("0", 39) {
		t.Errorf("the id is %s", got)
	}
}

func FuzzIDsAndBounds(f *testing.F) {
	for _, seed := range []string{"", "1", "+1", "115000000000000000", strings.Repeat("9", idDigits), spellID(idOfHalves(0, 1)), cursorOf("мария")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if id, ok := parseID(text); ok && (!isDecimal(text) || id.IsZero()) {
			t.Errorf("%q is read as the id %v", text, id)
		}
		if login, ok := loginAt(text); ok && login != "" && cursorOf(login) != strings.TrimLeft(text, "0") {
			t.Errorf("%q is read as the login %q", text, login)
		}
		if !isDecimal(text) {
			return
		}
		bound := boundOf(text, statusDigits)
		if _, err := blog.ParsePostID(window{below: bound}.query().Before.String()); err != nil || len(bound) != statusDigits {
			t.Errorf("%q gives the bound %s: %v", text, bound, err)
		}
	})
}
