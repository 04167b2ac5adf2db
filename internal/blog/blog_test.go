package blog_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

func TestLoginsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]blog.Login{
		"ada": "ada", "\tAda\r\n": "ada", "ＡＤＡ": "ada", "\u00a0ada\u3000": "ada", "a.b-c_9": "a.b-c_9", "..a": "..a",
		"Zoe\u0308": "zoë", "ЗОЯ": "зоя", "李雷": "李雷", "हिन्दी": "हिन्दी", "שרה": "שרה", "ΟΔΟΣ": "οδοσ", "οδος": "οδοσ",
		"Straße": "straße", "42": "42", "_é": "_é", "9ñ": "9ñ", "é.": "é.",
		strings.Repeat("é", 64): blog.Login(strings.Repeat("é", 64)),
	} {
		if got, err := blog.ParseLogin(typed); got != want || err != nil {
			t.Errorf("ParseLogin(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestLoginsThatAreRefused(t *testing.T) {
	for typed, cause := range map[string]string{
		"": "1 to 64", "  ": "1 to 64", strings.Repeat("a", 65): "1 to 64", ".": "dots", "...": "dots",
		"a b": "only letters", "a/b": "only letters", "a@b": "only letters", "🎈": "only letters", "a\x00": "only letters",
		"\xff": "only letters", "a\u200db": "only letters", "aשרה": "direction", "pаypal": "look alike", "adα": "look alike",
	} {
		if _, err := blog.ParseLogin(typed); blog.CodeOf(err) != blog.InvalidParameter || !strings.Contains(err.Error(), cause) {
			t.Errorf("ParseLogin(%q): %v, want %q", typed, err, cause)
		}
	}
}

func FuzzParseLogin(f *testing.F) {
	for _, seed := range []string{"Ada", "ΟΔΟΣ", "İ", "ǅ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if login, err := blog.ParseLogin(typed); err == nil {
			if again, err := blog.ParseLogin(string(login)); again != login {
				t.Errorf("%q gives %q, which gives %q, %v", typed, login, again, err)
			}
		}
	})
}

func TestPostIDIsAVersionOneUUID(t *testing.T) {
	// The example in RFC 9562, appendix A.1.
	id, err := blog.ParsePostID(" C232AB00-9414-11EC-B3C8-9F6BDECED846 ")
	if err != nil || id.String() != "c232ab00-9414-11ec-b3c8-9f6bdeced846" || !id.Time().Equal(time.Date(2022, 2, 22, 19, 22, 22, 0, time.UTC)) {
		t.Errorf("got %v at %v, %v", id, id.Time(), err)
	}
	for _, text := range []string{"", "yesterday", "919108f7-52d1-4320-9bac-f847db4148a8"} {
		if _, err := blog.ParsePostID(text); blog.CodeOf(err) != blog.InvalidParameter {
			t.Errorf("ParsePostID(%q): %v", text, err)
		}
	}
}

func TestPostIDsSortByTimeThenSignedBytes(t *testing.T) {
	var previous blog.PostID
	for _, text := range []string{
		"00000000-0000-1000-8080-808080808080",
		"ffffffff-0000-1000-8000-000000000000",
		"00000000-0001-1000-8080-000000000000",
		"00000000-0001-1000-80ff-000000000000",
		"00000000-0001-1000-8000-000000000000",
		"00000000-0001-1000-807f-000000000000",
	} {
		id, err := blog.ParsePostID(text)
		if err != nil || id.IsZero() || previous.Compare(id) >= 0 || bytes.Compare(previous.SortKey(), id.SortKey()) >= 0 {
			t.Errorf("%s does not follow %s (%v)", text, previous, err)
		}
		previous = id
	}
}
