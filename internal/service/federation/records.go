package federation

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Records is store.Records.
type Records interface {
	Record(ctx context.Context, key blog.RecordKey) (blog.Record, bool, error)
	Records(ctx context.Context, shelf, after string, limit int) ([]blog.Record, error)
	AllRecords(ctx context.Context) iter.Seq2[blog.Record, error]
	AddRecord(ctx context.Context, record blog.Record) (blog.Record, error)
	PutRecord(ctx context.Context, record blog.Record) error
	DeleteRecord(ctx context.Context, key blog.RecordKey) error
}

// The shelves, and the JSON of what lies on them, are part of the stored formats. One that may grow without bound
// has its subject in its name, and so takes a partition for each.
const (
	domainsShelf = "domains" // a Policy for each domain
	inboxesShelf = "inboxes" // an inbox for each host that is known
	keptPrefix   = "kept "   // the pictures of a post that are cached
)

// SiteKey names the record of the key that signs for all the site's people. A site that has it has federated.
var SiteKey = blog.RecordKey{Shelf: "key"}

func shelf(parts ...any) blog.RecordKey {
	return blog.RecordKey{Shelf: strings.TrimSuffix(fmt.Sprintln(parts...), "\n")}
}

// How long a record is of use.
const (
	forGood time.Duration = 0
	day                   = 24 * time.Hour
	// retryTime is longer than a task is retried.
	retryTime = 8 * day
	longTime  = 90 * day
)

// records keeps values as JSON.
type records struct {
	Records
	now func() time.Time
}

// load leaves value as it is unless the record is found.
func (r records) load(ctx context.Context, key blog.RecordKey, value any) (found bool, _ error) {
	record, found, err := r.Record(ctx, key)
	if !found || r.hasExpired(record) {
		return false, err
	}
	return true, json.Unmarshal([]byte(record.Body), value)
}

func (r records) hasExpired(record blog.Record) bool {
	return !record.ExpiresAt.IsZero() && record.ExpiresAt.Before(r.now())
}

func (r records) recordOf(key blog.RecordKey, owner blog.Login, lifetime time.Duration, value any) (blog.Record, error) {
	body, err := json.Marshal(value)
	record := blog.Record{RecordKey: key, Owner: owner, Body: string(body)}
	if lifetime != forGood {
		record.ExpiresAt = r.now().Add(lifetime).UTC().Truncate(time.Second)
	}
	return record, err
}

func (r records) put(ctx context.Context, key blog.RecordKey, owner blog.Login, lifetime time.Duration, value any) error {
	record, err := r.recordOf(key, owner, lifetime, value)
	if err != nil {
		return err
	}
	return r.PutRecord(ctx, record)
}

// claim stores a value for good unless another instance was first, and leaves the winner in it.
func (r records) claim(ctx context.Context, key blog.RecordKey, owner blog.Login, value any) error {
	record, err := r.recordOf(key, owner, forGood, value)
	if err != nil {
		return err
	}
	if record, err = r.AddRecord(ctx, record); err != nil {
		return err
	}
	return json.Unmarshal([]byte(record.Body), value)
}

func (r records) on(ctx context.Context, shelf string) iter.Seq2[blog.Record, error] {
	return blog.Walk("", func(record blog.Record) string { return record.Name }, func(after string, limit int) ([]blog.Record, error) {
		return r.Records.Records(ctx, shelf, after, limit)
	})
}

// Tidy deletes the records that are of no more use, and the cached pictures that nobody has asked for.
func (s *Service) Tidy(ctx context.Context) error {
	for record, err := range s.records.AllRecords(ctx) {
		if err != nil {
			return err
		}
		if err := s.tidy(ctx, record); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) tidy(ctx context.Context, record blog.Record) error {
	isSpent := s.records.hasExpired(record)
	if record.Owner != "" && !isSpent {
		owner, err := s.config.Accounts.Find(ctx, record.Owner)
		if err != nil {
			return err
		}
		isSpent = !owner.Exists()
	}
	if !isSpent {
		return nil
	}
	if strings.HasPrefix(record.Shelf, keptPrefix) {
		var kept keptPictures
		if err := json.Unmarshal([]byte(record.Body), &kept); err != nil {
			return err
		}
		if err := s.config.Posts.FreeFiles(ctx, kept.Post, kept.Images); err != nil {
			return err
		}
	}
	return s.records.DeleteRecord(ctx, record.RecordKey)
}
