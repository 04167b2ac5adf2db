package backup

import (
	"context"
	"encoding/json"

	"github.com/img2web/img2web/internal/blog"
)

var aboutSection = section{blank: func() record { return &aboutRecord{} }, dump: dumpAbout}

type aboutRecord struct{ blog.AboutPage }

func (*aboutRecord) kind() string        { return "about" }
func (*aboutRecord) users() []blog.Login { return nil }
func (*aboutRecord) check() error        { return nil }

func dumpAbout(ctx context.Context, d *dump) error {
	text, err := d.Store.Document(ctx, blog.AboutDocument)
	if text == "" {
		return err
	}
	var r aboutRecord
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return err
	}
	return d.write(&r)
}

func (r *aboutRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	there, err := to.Store.Document(ctx, blog.AboutDocument)
	if err != nil {
		return false, err
	}
	if there != "" || to.target == otherSite {
		return false, nil
	}
	text, err := json.Marshal(r.AboutPage)
	if err != nil {
		return false, err
	}
	return true, to.Store.PutDocument(ctx, blog.AboutDocument, string(text))
}
