package app_test

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

// openedPaths returns the patterns that the guide tells a gateway to let through with no caller.
func openedPaths(t *testing.T) (patterns []*regexp.Regexp) {
	guide := string(testenv.ReadFile(t, testenv.Path("docs", "community.md")))
	listed := regexp.MustCompile(`(?s)with no caller(.*?)\n\n`).FindStringSubmatch(guide)[1]
	for _, quoted := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(listed, -1) {
		patterns = append(patterns, regexp.MustCompile("^"+strings.ReplaceAll(regexp.QuoteMeta(quoted[1]), `\*`, "[^/]+")))
	}
	return patterns
}

func TestNoPathThatAGatewayOpensTakesItsCallerFromAParameter(t *testing.T) {
	s := apptest.Embedded(t, app.Options{Gateway: true, MembersOnly: true})
	ada := s.SignUp("ada")
	post, avatar := ada.Publish(""), ada.SetAvatar(testenv.Picture(1))
	fill := strings.NewReplacer("{login}", "ada", "{id}", post.ID, "{n}", "0", "{name}", post.ID+"-0.png", "{version}", path.Base(avatar))
	requests := []string{"GET /images/no-such-page", "GET /users/ada/avatar/no/such-page"}
	for _, served := range slices.Concat(s.Fronts(nil).Routes()) {
		requests = append(requests, served.Method+" "+otherVariable.ReplaceAllString(fill.Replace(served.Path), "0"))
	}

	tried := 0
	for _, opened := range openedPaths(t) {
		for _, request := range requests {
			method, address, _ := strings.Cut(request, " ")
			if !opened.MatchString(address) {
				continue
			}
			tried++
			for _, stranger := range []*testenv.Client{s.Client, s.With("Accept", "text/html")} {
				want := stranger.Do(method, address).Status
				equal(t, request+" with a login in the query", stranger.Do(method, address+"?login=ada").Status, want)
				equal(t, request+" with a login in the body", stranger.Do(method, address, "login", "ada").Status, want)
			}
		}
	}
	if tried < 100 {
		t.Errorf("only %d requests were tried", tried)
	}
	ada.Get(post.Images[0].URL).Want(http.StatusOK)
	s.Get(post.Path() + "?login=ada").Want(http.StatusOK)
}
