package testenv

import (
	"net/http"
	"net/url"
)

// Album makes one with some of the client's posts, and returns its path in the API.
func (c *Client) Album(title string, posts ...Post) string {
	c.t.Helper()
	var made struct{ ID, Login string }
	c.Do(http.MethodPost, "/albums", "title", title).Want(http.StatusCreated).Decode(&made)
	path := "/albums/" + url.PathEscape(made.Login) + "/" + made.ID
	for _, post := range posts {
		c.Do(http.MethodPut, path+post.Path()).Want(http.StatusNoContent)
	}
	return path
}
