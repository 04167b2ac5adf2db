package app_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/testenv"
)

// row says what a route shows of an author, by the viewer's verdict. Whatever its
// row, no answer may hold a caption or a bio that its viewer may not see.
type row struct {
	// statuses has one for each verdict. A route without them is held only to that.
	statuses [3]int
	// mark, if set, is in the answer exactly when marked says so.
	mark   func(author string) string
	marked func(viewer role, author string, sees verdict) bool
	// listsPosts means that the answer also has the mark of each narrower post that the viewer sees, unless
	// it omits that visibility. A search omits nothing for the author.
	listsPosts bool
	omits      []string
	// crossesBlocks is not tried by those whom a block parts from the author. reports_test.go has them.
	crossesBlocks bool
	// settlesReports is not tried by an admin, who may remove what was reported even if its post is now hidden.
	settlesReports bool
	// query is added to the path.
	query string
}

func ifVisible(_ role, _ string, sees verdict) bool      { return sees == visible }
func unlessWithheld(_ role, _ string, sees verdict) bool { return sees != withheld }
func ifRead(viewer role, author string, _ verdict) bool  { return slices.Contains(viewer.reads, author) }
func ifInStanding(viewer role, author string, _ verdict) bool {
	return author != suspendedAuthor || viewer.login == admin
}

// ifHeard is for what comes unasked, which a mute holds back too.
func ifHeard(viewer role, _ string, sees verdict) bool {
	return sees == visible && viewer.login != "muter"
}

func ifListed(viewer role, author string, sees verdict) bool {
	return author == publicAuthor && ifHeard(viewer, author, sees)
}

func ifMentioned(viewer role, author string, sees verdict) bool {
	return author != suspendedAuthor && author != viewer.login && ifHeard(viewer, author, sees)
}

func ifFound(viewer role, author string, _ verdict) bool {
	return author != suspendedAuthor && viewer.login != "blocked" && viewer.login != "blocker"
}

var (
	sitePosts  = row{statuses: [3]int{200, 200, 200}, mark: captionOf, marked: ifListed, listsPosts: true, omits: narrower}
	mentions   = row{statuses: [3]int{200, 200, 200}, mark: func(author string) string { return `"mention","login":"` + author + `"` }, marked: ifMentioned}
	search     = row{statuses: [3]int{200, 200, 200}, mark: bioOf, marked: ifFound, query: "?q={login}"}
	reactions  = row{statuses: [3]int{200, 404, 404}, mark: func(post string) string { return friendOf(strings.Split(post, "/")[0]) }, marked: ifVisible}
	avatar     = row{statuses: [3]int{200, 404, 0}}
	onePost    = row{statuses: [3]int{200, 404, 404}, mark: captionOf, marked: ifVisible}
	picture    = row{statuses: [3]int{200, 404, 404}}
	postList   = row{statuses: [3]int{200, 200, 403}, mark: captionOf, marked: ifVisible, listsPosts: true}
	peopleList = row{statuses: [3]int{200, 200, 403}, mark: friendOf, marked: unlessWithheld}
	profile    = row{statuses: [3]int{200, 200, 200}, mark: bioOf, marked: ifInStanding}
	albumList  = row{statuses: [3]int{200, 200, 403}, mark: albumOf, marked: ifVisible}
	oneAlbum   = row{statuses: [3]int{200, 404, 404}, mark: albumOf, marked: ifVisible}
	albumPosts = row{statuses: oneAlbum.statuses, mark: captionOf, marked: ifVisible, listsPosts: true}
	// hidesPosts is a route that may show the viewer any post that they see.
	hidesPosts = row{statuses: [3]int{200, 200, 200}}
	homeFeed   = row{statuses: [3]int{200, 200, 200}, mark: captionOf, marked: ifRead, listsPosts: true}
	// onPost is an action on a post, which is as if absent to those who may not see it. Only they try it.
	onPost    = row{statuses: [3]int{0, 404, 404}}
	onComment = row{statuses: onPost.statuses, settlesReports: true}
	report    = row{statuses: onPost.statuses, crossesBlocks: true}
	// unrelated is a route that shows no author. One that writes is not tried: each front tests who may call it.
	unrelated = row{}
)

// nextYear asks for the memories of today's posts.
var nextYear = "?day=" + time.Now().UTC().AddDate(1, 0, 0).Format(time.DateOnly)

func (r row) with(query string) row {
	r.query = query
	return r
}

// accessTable has a row for every route of every front.
func accessTable() map[string]row {
	table := map[string]row{}
	for _, front := range []map[string]row{apiRows, webRows, mastodonRows()} {
		maps.Copy(table, front)
	}
	return table
}

func TestAccessTableHasEveryRoute(t *testing.T) {
	served := map[string]bool{}
	for _, options := range []app.Options{{}, {Gateway: true}} {
		for _, r := range slices.Concat(apptest.Embedded(t, options).Fronts(nil).Routes()) {
			served[r.Method+" "+r.Path] = true
		}
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(served)), slices.Sorted(maps.Keys(accessTable()))); diff != "" {
		t.Errorf("(-routes +table):\n%s", diff)
	}
}

// eachCase calls try for every viewer, author, post and route that can be tried. A route that names no post is tried with the public one.
func (c *cast) eachCase(try func(viewer role, post string, sees verdict, served route.Route, row row)) {
	table := accessTable()
	for _, served := range slices.Concat(c.reader.Fronts(nil).Routes()) {
		row := table[served.Method+" "+served.Path]
		for _, viewer := range roles {
			for i, author := range authors {
				posts := postsOf(author)
				if !namesPost.MatchString(served.Path + row.query) {
					posts = posts[:1]
				}
				for _, post := range posts {
					sees := viewer.sees[i]
					if sees == visible && !viewer.seesPost(post) {
						sees = withheld
					}
					isStaff := viewer.login == admin || viewer.login == moderator
					if strings.HasSuffix(post, held) && viewer.seesPost(post) {
						sees = visible
						if viewer.login == moderator && strings.HasPrefix(served.Path, "/api/") { // An app has no role.
							sees = withheld
						}
					}
					isTried := row.statuses[sees] != 0 || served.Method == http.MethodGet && (i == 0 || strings.Contains(served.Path, "{"))
					isLetPast := row.crossesBlocks && (viewer.login == "blocked" || viewer.login == "blocker") && !strings.HasSuffix(post, "/me") && !strings.HasSuffix(post, trashed) && !strings.HasSuffix(post, held)
					isLetPast = isLetPast || row.settlesReports && isStaff
					// Staff may remove a post that they do not see. api/review_test.go has that.
					isLetPast = isLetPast || isStaff && slices.Contains(removals, served.Method+" "+served.Path) && !strings.HasSuffix(post, "/me")
					// Its author may see the trash and act on it, and an admin may erase it. api/trash_test.go has that.
					mayAct := viewer.login == author || viewer.login == admin
					isLetPast = isLetPast || strings.HasSuffix(post, trashed) && mayAct && served.Method != http.MethodGet
					isLetPast = isLetPast || strings.HasSuffix(served.Path, "/trash") && slices.Contains(authors, viewer.login)
					if isTried && !isLetPast && served.Path != "/events" {
						try(viewer, post, sees, served, row)
					}
				}
			}
		}
	}
}

var removals = []string{"DELETE /posts/{login}/{id}", "POST /app/posts/{login}/{id}/delete"}

var namesPost = regexp.MustCompile(`\{(id|status|reply)\}`)

func TestEachViewerSeesWhatTheRuleAllows(t *testing.T) {
	for _, options := range []app.Options{{}, {MembersOnly: true}} {
		t.Run(fmt.Sprint("members=", options.MembersOnly), func(t *testing.T) {
			t.Parallel()
			c := newCast(t, options)
			// The reader caches all that is about to be hidden.
			c.eachCase(func(viewer role, author string, _ verdict, served route.Route, row row) {
				if served.Method == http.MethodGet && row.statuses != unrelated.statuses {
					c.ask(viewer, author, "GET "+served.Path+row.query)
				}
			})
			c.assumeRoles()
			c.eachCase(func(viewer role, author string, sees verdict, served route.Route, row row) {
				answer := c.ask(viewer, author, served.Method+" "+served.Path+row.query)
				isShutOut := viewer.login == stranger && (options.MembersOnly && served.Access != route.Anyone || served.Access == route.Actor)
				for _, fault := range slices.Concat(c.leaks(answer, viewer, row, options), row.faults(answer, viewer, author, sees, isShutOut)) {
					t.Errorf("%s %s, about %q, for %q: %s", served.Method, served.Path, author, viewer.login, fault)
				}
			})
			c.checkPictures(options)
			c.checkReplies(options.MembersOnly)
		})
	}
}

func (c *cast) leaks(answer *testenv.Response, viewer role, row row, options app.Options) (faults []string) {
	isShutOut := options.MembersOnly && viewer.login == stranger
	for name, post := range c.posts {
		// A page about one post may repeat the address that it was asked for.
		isShown := holds(answer, captionOf(name)) || row.statuses[withheld] == http.StatusOK && holds(answer, post.ID)
		if isShown && (isShutOut || !viewer.seesPost(name)) {
			faults = append(faults, "it shows the post "+name)
		}
		if isShown && isShared(answer) && (options.MembersOnly || !roles[0].seesPost(name)) {
			faults = append(faults, "a shared cache may keep the post "+name)
		}
	}
	for i, author := range authors {
		if (isShutOut || !ifInStanding(viewer, author, viewer.sees[i])) && holds(answer, bioOf(author)) {
			faults = append(faults, "it shows the bio of "+author)
		}
		if (isShutOut || viewer.sees[i] != visible) && holds(answer, albumOf(author)) {
			faults = append(faults, "it shows the album of "+author)
		}
	}
	return faults
}

func isShared(answer *testenv.Response) bool {
	caching := answer.Header.Get("Cache-Control")
	return !strings.HasPrefix(caching, "private") && caching != "no-store"
}

func holds(answer *testenv.Response, mark string) bool {
	return bytes.Contains(answer.Body, []byte(mark))
}

func (r row) faults(answer *testenv.Response, viewer role, author string, sees verdict, isShutOut bool) []string {
	switch {
	case isShutOut:
		if answer.Status != http.StatusUnauthorized && !strings.HasPrefix(answer.Header.Get("Location"), "/app/sign-in") {
			return []string{fmt.Sprintf("status %d does not ask a stranger to sign in", answer.Status)}
		}
	case answer.Status == 0 || answer.Status >= http.StatusInternalServerError, r.statuses[sees] != 0 && answer.Status != r.statuses[sees]:
		return []string{fmt.Sprintf("status %d, want %d (error: %v)", answer.Status, r.statuses[sees], answer.Err)}
	case r.mark != nil && holds(answer, r.mark(author)) != r.marked(viewer, author, sees):
		return []string{fmt.Sprintf("it holds %q: %t", r.mark(author), holds(answer, r.mark(author)))}
	case r.listsPosts:
		for _, visibility := range narrower {
			post := author + "/" + visibility
			isOmitted := slices.Contains(r.omits, visibility) && (len(r.omits) > 1 || viewer.login != author)
			isOmitted = isOmitted || visibility == held && viewer.login != author // Staff have a list of their own for those.
			if want := r.marked(viewer, author, sees) && viewer.seesPost(post) && !isOmitted; holds(answer, r.mark(post)) != want {
				return []string{fmt.Sprintf("it lists %s: %t", post, !want)}
			}
		}
	}
	return nil
}

// checkPictures asks in the ways that need no bytes, or only some, and checks who may keep the answer.
func (c *cast) checkPictures(options app.Options) {
	for post, made := range c.posts {
		for _, viewer := range roles {
			for status, answer := range map[int]*testenv.Response{
				http.StatusOK:             c.ask(viewer, post, "HEAD /images/{login}/{id}/0"),
				http.StatusPartialContent: c.ask(viewer, post, "GET /images/{login}/{id}/0", "Range", "bytes=0-9"),
				http.StatusNotModified:    c.ask(viewer, post, "GET /images/{login}/{id}/0", "If-None-Match", `"`+made.ID+`-0-full"`),
			} {
				if viewer.login == stranger && options.MembersOnly {
					status = http.StatusUnauthorized
				} else if !viewer.seesPost(post) {
					status = http.StatusNotFound
				}
				mayBeShared := status < http.StatusBadRequest && roles[0].seesPost(post) && !options.MembersOnly
				if answer.Status != status || isShared(answer) != mayBeShared {
					c.t.Errorf("the picture of %q, for %q: status %d with %q, want %d", post, viewer.login, answer.Status, answer.Header.Get("Cache-Control"), status)
				}
			}
		}
	}
}

func TestEachChangeShowsInTheNextReadAndInOpenEventStreams(t *testing.T) {
	c := newCast(t, app.Options{})
	author, viewer := c.callers[publicAuthor], c.callers["member"]
	reader, friend := viewer.At(c.reader.URL), c.writer.Member("friend")
	viewer.Subscribe("friend")
	events := reader.Events()
	for _, step := range []struct {
		by            *testenv.Client
		request       string
		sees, follows bool
	}{
		{author, "PATCH /users/open?private=true", false, false},
		{viewer, "POST /subscribe?username=open", false, false},
		{author, "POST /requests/member", true, true},
		{viewer, "PUT /mutes/open", true, false},
		{viewer, "DELETE /mutes/open", true, true},
		{author, "DELETE /users/open/followers/member", false, false},
		{viewer, "POST /subscribe?username=open", false, false},
		{author, "PATCH /users/open?private=false", true, true},
		{author, "PUT /blocks/member", false, false},
		{author, "DELETE /blocks/member", true, false},
	} {
		method, path, _ := strings.Cut(step.request, " ")
		if answer := step.by.Do(method, path); answer.Status >= http.StatusBadRequest {
			t.Fatalf("%s: %s", step.request, answer.Body)
		}
		sees, follows := reader.Get(c.posts[publicAuthor].Path()).Status == http.StatusOK, holds(reader.Get("/feed?images=links&limit=100"), captionOf(publicAuthor))
		// The friend's post always comes, which shows that the author's is not on its way.
		author.Publish("")
		secret := author.Upload(testenv.Picture(0), "visibility", "me").Post().ID
		last, told := friend.Publish("").ID, false
		for event := events.Next(); event != "" && !strings.Contains(event, last); event = events.Next() {
			if strings.Contains(event, secret) {
				t.Errorf("after %s: is told of a post that is for its author alone", step.request)
			}
			told = told || strings.HasPrefix(event, "event: post")
		}
		if sees != step.sees || follows != step.follows || told != step.follows {
			t.Errorf("after %s: sees the post %t, has it in the feed %t, is told of a new one %t", step.request, sees, follows, told)
		}
	}
}
