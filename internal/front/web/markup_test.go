package web_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/img2web/img2web/internal/testenv"
)

// markup tries to leave each place where text is put, and then to make an element. It fits in a name.
const markup = `"'></textarea></title>]]><b id=leak>&amp;</b>`

func authorOfMarkup(t *testing.T) (*testenv.Client, testenv.Post) {
	ada := author(t)
	ada.Subscribe("ada")
	send(ada, "/app/settings", "display_name", markup, "bio", markup).Want(http.StatusSeeOther)
	return ada, ada.Upload(testenv.Picture(0), "caption", markup, "alt", markup).Post()
}

func TestMarkupStaysTextInPagesAndPreviewTags(t *testing.T) {
	ada, post := authorOfMarkup(t)
	stranger := testenv.NewClient(t, ada.URL)
	for _, visit := range []struct {
		caller *testenv.Client
		path   string
	}{
		{stranger, "/"},
		{stranger, "/app/people"},
		{stranger, pageOf(post)},
		{ada, "/"},
		{ada, "/@ada"},
		{ada, "/app/people/ada/followers"},
		{ada, "/app/settings"},
		{ada, "/app" + post.Path() + "/edit"},
	} {
		answer := visit.caller.Get(visit.path).Want(http.StatusOK)
		page := parse(t, answer.Body)
		if len(page.find("id", "leak")) > 0 || !strings.Contains(page.text()+page.attributes("loading", "lazy", "alt"), markup) {
			t.Errorf("%s does not show the markup as text:\n%s", visit.path, answer.Body)
		}
		if policy := answer.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", visit.path, policy)
		}
	}
	for path, description := range map[string]string{"/@ada": markup, pageOf(post): markup + ": " + markup} {
		page := open(t, stranger, path)
		for property, want := range map[string]string{"og:title": markup, "og:image:alt": markup, "og:description": description} {
			wantEqual(t, path+" "+property, page.attributes("property", property, "content"), want)
		}
	}
}

func TestAnEventCarriesNoneOfItsAuthorsText(t *testing.T) {
	ada, _ := authorOfMarkup(t)
	events, err := ada.Open(http.MethodGet, "/events", "", nil)
	testenv.Check(t, err)
	defer events.Body.Close()
	post := ada.Upload(testenv.Picture(1), "caption", "\n\ndata: "+markup, "alt", markup).Post()
	lines := bufio.NewScanner(events.Body)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "data:") {
		continue
	}
	wantEqual(t, "the event", lines.Text(), fmt.Sprintf(`data: {"login":"ada","id":%q}`, post.ID))
}

func readFeed(t *testing.T, caller *testenv.Client) *gofeed.Feed {
	t.Helper()
	address := open(t, caller, "/@ada").attributes("type", "application/atom+xml", "href")
	feed, err := gofeed.NewParser().Parse(bytes.NewReader(caller.Get(address).Want(http.StatusOK).Body))
	testenv.Check(t, err)
	return feed
}

func TestAnOutsideParserReadsTheAtomFeedAsText(t *testing.T) {
	ada, post := authorOfMarkup(t)
	newest := ada.Publish("a control character, \x1b, which XML forbids\nand a second line")
	feed := readFeed(t, ada)
	if feed.FeedType != "atom" || len(feed.Items) != 2 || !feed.UpdatedParsed.Equal(newest.PostedAt.Truncate(time.Second)) {
		t.Fatalf("the feed is %s", feed)
	}
	entry := feed.Items[1]
	content := parse(t, []byte(entry.Content))
	for what, values := range map[string][2]string{
		"title":       {feed.Title, markup + " · img2web"},
		"subtitle":    {feed.Description, markup},
		"author":      {feed.Authors[0].Name, markup},
		"links":       {feed.Link + " " + feed.FeedLink, ada.URL + "/@ada " + ada.URL + "/users/ada/feed.atom"},
		"first title": {feed.Items[0].Title, "a control character, \ufffd, which XML forbids"},
		"entry title": {entry.Title, markup},
		"entry id":    {entry.GUID, "urn:uuid:" + post.ID},
		"entry link":  {entry.Link, ada.URL + pageOf(post)},
		"enclosure":   {entry.Enclosures[0].URL, ada.URL + post.Images[0].URL},
		"caption":     {content.text(), markup},
		"alt text":    {content.attributes("src", ada.URL+post.Images[0].URL, "alt"), markup},
	} {
		wantEqual(t, what, values[0], values[1])
	}
}

func TestAnAtomFeedWithoutPostsIsStillAFeed(t *testing.T) {
	if feed := readFeed(t, author(t)); feed.Title != "ada · img2web" || feed.UpdatedParsed == nil || len(feed.Items) > 0 {
		t.Errorf("the feed is %s", feed)
	}
}
