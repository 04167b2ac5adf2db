package upload

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/transfer/importer/table"
)

const maxListBytes = 2 << 20

// Follows has the caller subscribe to the people in a Mastodon CSV, which is the body of a form.Streamed route. It returns how many there are.
func Follows(w http.ResponseWriter, r *route.Request, servers *federation.Service) (int, error) {
	body, err := form.Paced(w, r.Request, maxListBytes)
	if err != nil {
		return 0, err
	}
	var people []blog.Login
	for file, err := range form.Files(r.Request, body, Field, url.Values{}) {
		if err != nil {
			return 0, err
		}
		text, err := io.ReadAll(table.Decode(file.Data))
		if err != nil {
			return 0, err
		}
		listed, err := ParseFollows(string(text))
		if err != nil {
			return 0, err
		}
		people = append(people, listed...)
	}
	if people == nil {
		return 0, blog.Errorf(blog.InvalidParameter, "the file lists nobody; each line should begin with an account such as name@example.com")
	}
	return len(people), servers.FollowAll(r.Context(), r.Caller, people)
}

// ParseFollows returns the first address of each line that has one. So it needs no header, and takes any separator.
func ParseFollows(text string) (people []blog.Login, _ error) {
	isListed := map[blog.Login]bool{}
	for i, line := range strings.Split(table.UnixLines(text), "\n") {
		for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(table.Separators+`"`, r) }) {
			// A title may hold an address too, but has spaces.
			if cell = strings.TrimSpace(cell); !strings.Contains(cell, "@") || strings.Contains(cell, " ") {
				continue
			}
			login, _ := blog.ParseAnyLogin(strings.TrimPrefix(cell, "'"))
			if !login.IsRemote() {
				return nil, blog.Errorf(blog.InvalidParameter, "line %d has %.80q, which is not an account such as name@example.com", i+1, cell)
			}
			if !isListed[login] {
				people, isListed[login] = append(people, login), true
			}
			break
		}
	}
	return people, nil
}
