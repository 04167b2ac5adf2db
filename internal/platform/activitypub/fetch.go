package activitypub

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// Fetch returns an object as its own id gives it. If the address is another, such as a page's, it goes on to that id.
func (c *Client) Fetch(ctx context.Context, signer Signer, address string) (Object, error) {
	for range 2 {
		address, _, _ = strings.Cut(address, "#")
		object, from, err := c.get(ctx, signer, address)
		if err != nil {
			return nil, err
		}
		if address = object.ID(); address == from {
			return object, nil
		}
	}
	return nil, Refusef("%.200q is not what its id leads to", address)
}

// Page returns a collection, or a page of one, from the origin of its address. Their ids seldom keep to the letter.
func (c *Client) Page(ctx context.Context, signer Signer, address string) (Object, error) {
	page, from, err := c.get(ctx, signer, address)
	if err != nil {
		return nil, err
	}
	if !SameOrigin(from, address) {
		return nil, Refusef("%.200q leads to another server", address)
	}
	return page, nil
}

func (c *Client) get(ctx context.Context, signer Signer, address string) (_ Object, from string, _ error) {
	const accept = ContentType + `, application/ld+json; profile="` + namespace + `"`
	got, err := call{Client: c, address: address, accept: accept, signer: signer, mostBytes: maxDocumentBytes}.do(ctx)
	if err != nil {
		return nil, "", err
	}
	if !IsContentType(got.contentType) {
		return nil, "", Refusef("%.200q is %.60q", address, got.contentType)
	}
	object, err := Parse(got.body)
	if err != nil {
		return nil, "", Refusef("%.200q is malformed: %v", address, err)
	}
	return object, got.address, nil
}

// Finger returns the actor that an address leads to by WebFinger, and the address that its server prefers.
func (c *Client) Finger(ctx context.Context, login blog.Login) (actor string, subject blog.Login, _ error) {
	address := "https://" + login.Host() + "/.well-known/webfinger?resource=" + url.QueryEscape("acct:"+string(login))
	got, err := call{Client: c, address: address, accept: "application/jrd+json, application/json", mostBytes: maxDocumentBytes}.do(ctx)
	if err != nil {
		return "", "", err
	}
	var described Object
	if err := json.Unmarshal(got.body, &described); err != nil {
		return "", "", Refusef("the WebFinger of %s is malformed", login)
	}
	if subject, _ = blog.ParseAnyLogin(strings.TrimPrefix(described.Text("subject"), "acct:")); !subject.IsRemote() {
		subject = login
	}
	for _, link := range described.All("links") {
		if link.Text("rel") == "self" && IsContentType(link.Text("type")) {
			return link.ID(), subject, nil
		}
	}
	return "", "", Refusef("%s has no actor", login)
}
