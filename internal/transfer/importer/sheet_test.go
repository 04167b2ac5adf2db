package importer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer"
)

// sheetOf saves a list in which $A, $B and $C stand for the only addresses that are served.
func sheetOf(t *testing.T, name, text string) string {
	paths := []string{"/0.png", "/1.png?w=800", "/w_1,h_2/2.png"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if seed := slices.Index(paths, r.RequestURI); seed >= 0 {
			_, _ = w.Write(picture(seed))
		}
	}))
	t.Cleanup(server.Close)
	return saved(t, name, []byte(strings.NewReplacer("$A", server.URL+paths[0], "$B", server.URL+paths[1], "$C", server.URL+paths[2]).Replace(text)))
}

func TestASpreadsheetOfURLsGivesItsCaptions(t *testing.T) {
	l, users := newLibrary(t), 0
	captions := []string{"Low tide", "Boats, at dusk"}
	for _, test := range []struct {
		name, text string
		want       []string
	}{
		{"excel.csv", "\ufeffurl,caption\r\n$A,Low tide\r\n$B,\"Boats, at dusk\"\r\n", captions},
		{"semicolons.csv", "sep=;\nURL;Caption\n$A;Low tide\n$C;Boats, at dusk\n", captions},
		{"tabs.txt", "Description\tImage URL\nLow tide\t$A\nBoats, at dusk\t$C", captions},
		{"titled.csv", "Trip, 2019,\n,,\n, link , caption\n,$A , Low tide \n,,\n\n,\"$C\", \"Boats, at dusk\"\n", captions},
		{"headless.csv", "$A,Low tide\n$B,\"Boats, at dusk\"\n", captions},
		{"pasted.txt", "$A\tLow tide\n$C\tBoats, at dusk\n", captions},
		{"lines.csv", "caption,url,Alt text\r\n\"#tide\r\n\"\"low\"\"\",$A,Mud\r\n# a note\r\n,$B\r\n", []string{"#tide\n\"low\"Mud", ""}},
		{"one column.csv", "URL\n$A\n$C\n", []string{"", ""}},
		{"plain.csv", "$C\n$A\n", []string{"", ""}},
		{"plain.txt", "# url,caption\n$C\n$A\n", []string{"", ""}},
	} {
		users++
		login := l.SignUp(fmt.Sprint("user", users)).Login
		same(t, test.name, l.importAs(blog.Login(login), sheetOf(t, test.name, test.text)).String(), "2 posted, 0 skipped, 0 failed.\n")
		var got []string
		for _, post := range slices.Backward(l.postsOf(login)) {
			got = append(got, post.Caption+post.Alts[0])
		}
		same(t, test.name, got, test.want)
	}
}

func TestASpreadsheetThatIsAmbiguousSaysWhy(t *testing.T) {
	l := newLibrary(t)
	l.config.DryRun = true
	for text, want := range map[string]string{
		"url,notes\n$A,mine\n":                 `urls.csv:1: a column that is not named caption or alt: "notes"`,
		"url,caption\n$A,Boats, at dusk\n$B\n": "urls.csv:2: the row has more cells than there are columns",
		"url,caption\n$A,caf\xe9\n":            "urls.csv:2: the line is not UTF-8",
		"url,caption\n$A,\"Boats\n$B,Mud\n":    "line 2 has a quote",
		"Bild;Notiz\n$A;meins\n":               "name the columns in a first row",
		"$A,mine,2019\n":                       "name the columns in a first row",
	} {
		summary, err := importer.Run(t.Context(), l.config, "ada", []string{sheetOf(t, "urls.csv", text)})
		if got := fmt.Sprint(summary, err); !strings.Contains(got, want) {
			t.Errorf("%q: want %q in:\n%s", text, want, got)
		}
	}
}
