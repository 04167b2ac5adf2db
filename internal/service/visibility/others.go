package visibility

import "github.com/img2web/img2web/internal/blog"

// Meets reports whether the viewer is shown another user's likes and comments on a
// post that the viewer may see. Privacy does not hide those, since they were left in another's place.
func (s Sight) Meets(other blog.User) (bool, error) {
	if s.viewer.Admin || !other.IsActive() {
		return s.viewer.Admin && other.Exists(), nil
	}
	ties, err := s.ties()
	return err == nil && !s.shutOut && !ties.Parted(other.Login), err
}

// Finds reports whether an author's posts belong on the viewer's pages of the whole site: Everyone, and a tag's.
func (s Sight) Finds(author blog.User) (bool, error) {
	if s.shutOut || !IsListed(author) {
		return false, nil
	}
	return s.Hears(author.Login)
}

// FindsListed is Finds for a login that is known to be listed.
func (s Sight) FindsListed(author blog.Login) (bool, error) {
	return s.Finds(blog.User{Login: author, Standing: blog.Active})
}
