package export

import (
	"encoding/json"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

func FuzzParseAccount(f *testing.F) {
	f.Add([]byte(`{"version": 1, "login": " Ada", "subscriptions": ["BOB", "海"]}`))
	f.Add([]byte(`{"version": 1, "login": "ada", "subscriptions": ["\u001b[2J"]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		account, err := ParseAccount(data)
		if err != nil {
			return
		}
		for _, login := range append(account.Subscriptions, account.Login) {
			if canonical, err := blog.ParseLogin(string(login)); canonical != login {
				t.Errorf("the login %q is accepted, but reads as %q: %v", login, canonical, err)
			}
		}
	})
}

func FuzzParsePost(f *testing.F) {
	f.Add([]byte(`{"id": "2f1c1a40-a160-11e9-8000-010000000000", "posted_at": "2019-07-08T09:10:11.5Z", "images": [{"file": "pictures/a.png"}]}`))
	f.Add([]byte(`{"id": null, "images": []}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		post, err := ParsePost(data)
		if err == nil && (!json.Valid(data) || post.ID.IsZero() || post.PostedAt.IsZero() || len(post.Images) == 0 || len(post.Images) > blog.MaxImages) {
			t.Errorf("%+v is accepted", post)
		}
	})
}
