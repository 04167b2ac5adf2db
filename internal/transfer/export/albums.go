package export

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// albumEntry is a line of AlbumsFile.
type albumEntry struct {
	ID     blog.ID    `json:"id"`
	Title  string     `json:"title"`
	Shared bool       `json:"shared"`
	Posts  []postName `json:"posts"`
}

// writeAlbums adds the user's albums, and returns the titles of those that each post is in.
func (s *Service) writeAlbums(ctx context.Context, out archive, user blog.User) (map[blog.PostRef][]string, error) {
	file, titles := lines{out: out, name: AlbumsFile}, map[blog.PostRef][]string{}
	for album, err := range s.config.Albums.Of(ctx, user, user.Login, blog.ID{}) {
		if err != nil {
			return nil, err
		}
		line := albumEntry{ID: album.ID, Title: album.Title, Shared: album.Shared, Posts: []postName{}}
		for query := (blog.PageQuery{Limit: blog.MaxPageLimit}); ; {
			page, err := s.config.Albums.Posts(ctx, user, album.AlbumRef, query)
			if err := blog.IgnoreNotFound(err); err != nil {
				return nil, err
			}
			for _, post := range page.Posts {
				line.Posts, titles[post.Ref()] = append(line.Posts, postName(post.Ref())), append(titles[post.Ref()], album.Title)
			}
			if query.Before = page.Older(); query.Before.IsZero() {
				break
			}
		}
		if err := file.add(line); err != nil {
			return nil, err
		}
	}
	return titles, nil
}
