package web_test

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/testenv"
)

var picture = base64.StdEncoding.EncodeToString(testenv.Picture(0))

// inBrowser returns the same caller with their token in the cookie, as a browser has it.
func inBrowser(caller *testenv.Client) *testenv.Client {
	token, hasToken := strings.CutPrefix(caller.Header.Get("Authorization"), "Bearer ")
	if !hasToken {
		return caller
	}
	browser := caller.With("Cookie", route.SessionCookie+"="+token)
	browser.Header.Del("Authorization")
	return browser
}

func send(caller *testenv.Client, path string, pairs ...string) *testenv.Response {
	return caller.Do(http.MethodPost, path, pairs...)
}

func pageOf(post testenv.Post) string { return "/@" + post.Login + "/" + post.ID }

func wantRedirect(t *testing.T, answer *testenv.Response, location string) {
	t.Helper()
	wantEqual(t, "the redirect", answer.Want(http.StatusSeeOther).Header.Get("Location"), location)
}

func wantEqual(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// document is a page as a browser parses it.
type document struct{ *html.Node }

func parse(t *testing.T, page []byte) document {
	t.Helper()
	root, err := html.Parse(bytes.NewReader(page))
	testenv.Check(t, err)
	ids := map[string]bool{}
	for node := range root.Descendants() {
		id := document{node}.attribute("id")
		if id != "" && ids[id] {
			t.Errorf("the page repeats the id %q", id)
		}
		ids[id] = true
	}
	return document{root}
}

func open(t *testing.T, caller *testenv.Client, path string) document {
	t.Helper()
	return parse(t, caller.Get(path).Want(http.StatusOK).Body)
}

// find returns the elements whose attribute has that value, or holds it as a word.
func (d document) find(name, value string) (found []document) {
	for node := range d.Descendants() {
		if slices.Contains(strings.Fields(document{node}.attribute(name)), value) {
			found = append(found, document{node})
		}
	}
	return found
}

func (d document) attribute(name string) string {
	for _, attribute := range d.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func (d document) text() string {
	var text strings.Builder
	for node := range d.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return text.String()
}

// texts and attributes join what they find with |.
func (d document) texts(name, value string) string {
	return joined(d.find(name, value), document.text)
}

func (d document) attributes(name, value, wanted string) string {
	return joined(d.find(name, value), func(element document) string { return element.attribute(wanted) })
}

func joined(elements []document, read func(document) string) string {
	values := make([]string, len(elements))
	for i, element := range elements {
		values[i] = read(element)
	}
	return strings.Join(values, "|")
}

// wantRefusal checks the status and the alert, and returns the page.
func wantRefusal(t *testing.T, answer *testenv.Response, status int, alert string) document {
	t.Helper()
	page := parse(t, answer.Want(status).Body)
	wantEqual(t, "the alert", page.texts("role", "alert"), alert)
	return page
}
