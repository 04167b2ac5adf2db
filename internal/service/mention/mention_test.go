package mention_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAMentionCoversWhatNamesSomeoneAndNoMore(t *testing.T) {
	options := app.Options{PublicURL: &url.URL{Scheme: "http", Host: "example.org:8080"}}
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), options, "ada", "bob.smith", "jr.", "straße")
	for text, want := range map[string]string{
		"Thanks @Ada. And @bob.smith..., ＠Ａｄａ's":       "@Ada=ada @bob.smith=bob.smith ＠Ａｄａ=ada",
		"@jr @jr. @jr.. @STRASSE":                      "@jr.=jr. @jr.=jr. @STRASSE=straße",
		"@ada@example.org. @ada@example.org:8080です":    "@ada@example.org=ada @ada@example.org:8080=ada",
		"@ada@example.org:9 @ada@ @ada@é @... @nobody": "",
	} {
		marks, err := s.Mentions.Reader(t.Context()).Marks(text)
		testenv.Check(t, err)
		var got []string
		for _, mark := range marks {
			got = append(got, text[mark.Start:mark.End]+"="+string(mark.Mention))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func TestOnlyTheFirstPeopleAreMentioned(t *testing.T) {
	var logins []blog.Login
	text := "@nobody"
	for i := range 25 {
		logins, text = append(logins, blog.Login(fmt.Sprint("u", i))), fmt.Sprint(text, " @u", i)
	}
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, logins...)
	got, err := s.Mentions.Reader(t.Context()).In(text + " @U0")
	testenv.Check(t, err)
	if fmt.Sprint(got) != fmt.Sprint(logins[:20]) {
		t.Errorf("got %v, want the first 20", got)
	}
}
