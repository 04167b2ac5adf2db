package export

import (
	"context"
	_ "embed"
	"html/template"

	"github.com/img2web/img2web/internal/blog"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("head").Parse(pageSource))

// writePage adds a page that shows the written posts. A zip takes one file at
// a time, so it reads their rows again rather than hold every caption.
func (s *Service) writePage(ctx context.Context, out archive, account Account, done written) error {
	file, err := out.create(PageFile, out.begun)
	if err != nil {
		return err
	}
	if err := page.Execute(file, account); err != nil {
		return err
	}
	for post, err := range blog.WalkPosts(ctx, account.Login, s.config.Store.Posts) {
		if err != nil {
			return err
		}
		if post.IsGone() {
			continue
		}
		described, found := done.describe(&post)
		if !found {
			continue
		}
		if err := page.ExecuteTemplate(file, "post", described); err != nil {
			return err
		}
	}
	return page.ExecuteTemplate(file, "foot", account)
}
