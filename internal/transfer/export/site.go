package export

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/visibility"
	"github.com/img2web/img2web/internal/words"
)

//go:embed site.html
var siteSource string

// anyMember subscribes to nobody, and so sees what every member does.
var anyMember = blog.User{Standing: blog.Active}

// siteArchive is a whole site's posts, on their way into a zip with a folder for each year.
type siteArchive struct {
	*Service
	out     archive
	pages   *template.Template
	filter  *visibility.Filter
	authors map[blog.Login]blog.User
	byYear  map[int][]blog.PostRef
}

// WriteSite streams an admin all that every member may see, with pages that open offline. It holds no original.
func (s *Service) WriteSite(ctx context.Context, w io.Writer, admin blog.User, language *words.Language) error {
	if err := admin.CheckAdmin(); err != nil {
		return err
	}
	pages := template.Must(template.New("").Funcs(template.FuncMap{
		"t":    func(format words.Format, args ...any) string { return language.Say(format.With(args...)) },
		"date": func(at interface{ Time() time.Time }) string { return language.Say(words.Date(at.Time())) },
		"lang": func() string { return language.Code },
		"site": func() string { return s.config.SiteName },
	}).Parse(siteSource))
	a := siteArchive{
		Service: s, out: newArchive(w), pages: pages, filter: s.config.Visibility.For(ctx, anyMember),
		authors: map[blog.Login]blog.User{}, byYear: map[int][]blog.PostRef{},
	}
	return s.inTurn(ctx, admin.Login, func() (int64, error) { return a.find(ctx) }, func() error { return a.write(ctx) })
}

// find lists the posts, and returns the memory that writing them takes.
func (a siteArchive) find(ctx context.Context) (int64, error) {
	entries := 0
	for user, err := range blog.WalkUsers(ctx, "", a.config.Store.Users) {
		if err != nil {
			return 0, err
		}
		selection, err := a.filter.Select(visibility.ProfileList, user)
		if err != nil {
			return 0, err
		}
		if selection == 0 {
			continue
		}
		for post, err := range blog.WalkPosts(ctx, user.Login, a.config.Store.Posts) {
			if err != nil {
				return 0, err
			}
			if year := post.ID.Time().Year(); selection.Includes(&post) {
				a.authors[user.Login], a.byYear[year], entries = user, append(a.byYear[year], post.Ref()), entries+len(post.Images)
			}
		}
	}
	return int64(baseMemory + readAhead + entries*entryMemory), nil
}

func (a siteArchive) write(ctx context.Context) error {
	type entry struct {
		Year  string
		Posts int
	}
	var years []entry
	for _, year := range slices.Backward(slices.Sorted(maps.Keys(a.byYear))) {
		refs, folder := a.byYear[year], strconv.Itoa(year)
		slices.SortFunc(refs, func(a, b blog.PostRef) int { return a.ID.Compare(b.ID) })
		if err := a.writeYear(ctx, folder, refs); err != nil {
			return err
		}
		years = append(years, entry{folder, len(refs)})
	}
	file, err := a.out.create(PageFile, a.out.begun)
	if err != nil {
		return err
	}
	if err := a.pages.ExecuteTemplate(file, "index", years); err != nil {
		return err
	}
	return a.out.Close()
}

// each reads the posts again rather than hold them, and skips those that have been hidden since they were found.
func (a siteArchive) each(ctx context.Context, refs []blog.PostRef, do func(*blog.Post) error) error {
	for _, ref := range refs {
		post, found, err := a.config.Store.Post(ctx, ref.Author, ref.ID)
		if err != nil {
			return err
		}
		shown, err := a.filter.Lists(visibility.ProfileList, a.authors[ref.Author], &post)
		if err != nil {
			return err
		}
		if !found || !shown {
			continue
		}
		if err := blog.IgnoreNotFound(do(&post)); err != nil {
			return err
		}
	}
	return nil
}

func (a siteArchive) writeYear(ctx context.Context, folder string, refs []blog.PostRef) error {
	pictures := map[blog.PostRef][]Image{}
	err := a.each(ctx, refs, func(post *blog.Post) (err error) {
		pictures[post.Ref()], err = a.writePictures(ctx, folder, post)
		return err
	})
	if err != nil {
		return err
	}
	file, err := a.out.create(folder+"/"+PageFile, a.out.begun)
	if err != nil {
		return err
	}
	if err := a.pages.ExecuteTemplate(file, "year", folder); err != nil {
		return err
	}
	return a.each(ctx, refs, func(post *blog.Post) error {
		comments, err := blog.Collect(a.config.Reactions.Comments(ctx, anyMember, post.Ref(), blog.ID{}))
		if err != nil {
			return err
		}
		return a.pages.ExecuteTemplate(file, "post", struct {
			*blog.Post
			By       blog.User
			Pictures []Image
			Comments []reaction.Comment
		}{post, a.authors[post.Author], pictures[post.Ref()], comments})
	})
}

// writePictures gives a file that is lost no path.
func (a siteArchive) writePictures(ctx context.Context, folder string, post *blog.Post) ([]Image, error) {
	written := make([]Image, len(post.Images))
	for _, file := range post.FileIDs() {
		if file.Rendition != blog.Full && file.Rendition != blog.Video {
			continue
		}
		name := fmt.Sprintf("%s_%d%s", describe(post).stem(), file.Position+1, post.Format(file).Extension())
		err := a.out.addPicture(folder+"/"+name, post.ID.Time(), a.config.Posts.Open(ctx, post, file).Whole(), post.Format(file))
		if blog.IsLost(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		*written[file.Position].path(file.Rendition), written[file.Position].Alt = name, post.Images[file.Position].Alt
	}
	return written, nil
}
