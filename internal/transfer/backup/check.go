package backup

import (
	"errors"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
)

// checker holds records to the format's order, and to what the stores rely on.
// It leaves out the rules for new input, which a later release may tighten.
type checker struct {
	sawSite, pastUsers bool
	// exists is false for a deleted login.
	exists map[blog.Login]bool
}

func (c *checker) check(r record) error {
	switch {
	case !c.sawSite:
		if r.Site == nil || r != (record{Site: r.Site}) || r.Site.ID == "" {
			return errors.New("it does not name the site")
		}
		c.sawSite, c.exists = true, map[blog.Login]bool{}
		return nil
	case r.User != nil && r == record{User: r.User} && !c.pastUsers:
		return c.checkUser(r.User)
	case r.Subscription != nil && r == record{Subscription: r.Subscription}:
		c.pastUsers = true
		return errors.Join(c.checkExists(r.Subscription.Reader), c.checkExists(r.Subscription.Author))
	case r.Post != nil && r == record{Post: r.Post}:
		c.pastUsers = true
		return errors.Join(c.checkExists(r.Post.Author), checkPost(r.Post.post()))
	}
	return errors.New("it is of no known kind, or out of order")
}

func (c *checker) checkUser(r *userRecord) error {
	if _, repeated := c.exists[r.Login]; repeated || r.Login == "" {
		return fmt.Errorf("the login %.80q is empty or repeated", r.Login)
	}
	if c.exists[r.Login] = r.user().Exists(); !c.exists[r.Login] && r.Standing != blog.Deleted {
		return fmt.Errorf("%.80q is not a standing", r.Standing)
	}
	return nil
}

func (c *checker) checkExists(login blog.Login) error {
	if !c.exists[login] {
		return fmt.Errorf("%.80q is not one of its users", login)
	}
	return nil
}

func checkPost(post *blog.Post) error {
	if post.ID.IsZero() || post.Deleted != (len(post.Images) == 0) || len(post.Images) > blog.MaxImages {
		return fmt.Errorf("a post needs an id and, unless it is deleted, 1 to %d images", blog.MaxImages)
	}
	room := blog.MaxPostBytes
	for _, file := range post.FileIDs() {
		size := post.Format(file).Bytes
		if size < 0 || size > room {
			return fmt.Errorf("a post's files must come to no more than %d MiB", blog.MaxPostBytes>>20)
		}
		room -= size
	}
	return nil
}
