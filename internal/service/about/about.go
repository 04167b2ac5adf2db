// Package about holds what a site says of itself: a description, its rules and a contact.
package about

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/audit"
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Document(ctx context.Context, name string) (string, error)
		PutDocument(ctx context.Context, name, text string) error
	}
	Audit   *audit.Log
	Notices changes.Bus
	Caches  cache.Registry
	// CacheBytes bounds the cached text; 0 caches nothing.
	CacheBytes int64
}

// Service applies the rules.
type Service struct {
	config Config
	// stored has one entry.
	stored *cache.Cache[struct{}, blog.AboutPage]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, stored: cache.New(config.Caches, cache.Spec[struct{}, blog.AboutPage]{
		Name: "about", MaxBytes: config.CacheBytes,
		BytesOf:   func(a blog.AboutPage) int { return len(a.About) + len(a.Rules) + len(a.Contact) },
		ClearedBy: []blog.ChangeKind{blog.AboutChanged},
	})}
}

// Get is for anyone, even on a members-only site.
func (s *Service) Get(ctx context.Context) (blog.AboutPage, error) {
	return s.stored.View(ctx).Get(ctx, struct{}{}, s.read)
}

func (s *Service) read(ctx context.Context) (about blog.AboutPage, _ error) {
	text, err := s.config.Store.Document(ctx, blog.AboutDocument)
	if err != nil {
		return about, err
	}
	err = json.Unmarshal([]byte(cmp.Or(text, "{}")), &about)
	return about, err
}

// Edit is a change to the page. A nil field is left as it is.
type Edit struct{ About, Rules, Contact *string }

// Set is for an admin.
func (s *Service) Set(ctx context.Context, actor blog.User, edit Edit) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	old, err := s.read(ctx)
	if err != nil {
		return err
	}
	about := blog.AboutPage{About: *cmp.Or(edit.About, &old.About), Rules: *cmp.Or(edit.Rules, &old.Rules), Contact: *cmp.Or(edit.Contact, &old.Contact)}
	if err := errors.Join(
		blog.CheckText("about", about.About, blog.MaxAboutLength),
		blog.CheckText("rules", about.Rules, blog.MaxAboutLength),
		blog.CheckText("contact", about.Contact, blog.MaxContactLength),
	); err != nil {
		return err
	}
	text, err := json.Marshal(about)
	if err != nil {
		return err
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.AboutEdited}); err != nil {
		return err
	}
	put := func(ctx context.Context) error {
		return s.config.Store.PutDocument(ctx, blog.AboutDocument, string(text))
	}
	return changes.Write(ctx, s.config.Notices, put, blog.Change{Kind: blog.AboutChanged})
}
