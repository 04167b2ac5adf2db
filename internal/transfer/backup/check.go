package backup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
)

var errUnknownKind = errors.New("it is of no known kind")

// decode refuses a kind or a field that it does not know, which a restore would silently drop.
func decode(line []byte) (record, error) {
	var byKind map[string]json.RawMessage
	if err := json.Unmarshal(line, &byKind); err != nil {
		return nil, err
	}
	for kind, content := range byKind {
		if next := blankOf(kind); next != nil && len(byKind) == 1 {
			fields := json.NewDecoder(bytes.NewReader(content))
			fields.DisallowUnknownFields()
			return next, fields.Decode(next)
		}
	}
	return nil, errUnknownKind
}

// checker holds records to the format's order: the site, its users, and then what names them.
type checker struct {
	sawSite, pastUsers bool
	// exists is false for a deleted login.
	exists map[blog.Login]bool
}

func (c *checker) check(r record) error {
	site, isSite := r.(*siteRecord)
	user, isUser := r.(*userRecord)
	switch {
	case !c.sawSite:
		if !isSite || site.ID == "" {
			return errors.New("it does not name the site")
		}
		c.sawSite, c.exists = true, map[blog.Login]bool{}
	case isSite: // It is repeated at the end.
	case isUser && c.pastUsers:
		return errors.New("it is out of order")
	case isUser:
		if _, repeated := c.exists[user.Login]; repeated || user.Login == "" {
			return fmt.Errorf("the login %.80q is empty or repeated", user.Login)
		}
		c.exists[user.Login] = user.user().Exists()
	default:
		c.pastUsers = true
	}
	for _, login := range r.users() {
		if !c.exists[login] {
			return fmt.Errorf("%.80q is not one of its users", login)
		}
	}
	return nil
}
