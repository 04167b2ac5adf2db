package jobs

import (
	"context"
	"encoding/json"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Store is the part of store.Store that imports use.
type Store interface {
	Import(ctx context.Context, login blog.Login) (blog.Import, error)
	ReplaceImport(ctx context.Context, latest blog.Import, oldJob int64) (bool, error)
}

// record is what the store keeps of a user's latest import.
type record struct {
	Status
	// Beat is when it was written.
	Beat time.Time `json:"beat"`
	job  int64
}

func (s *Service) read(ctx context.Context, author blog.Login) (record, error) {
	stored, err := s.config.Store.Import(ctx, author)
	if err != nil {
		return record{Status: Status{State: None}}, err
	}
	if stored.Job == 0 {
		return record{Status: Status{State: None}}, nil
	}
	latest := record{job: stored.Job}
	err = json.Unmarshal([]byte(stored.Status), &latest)
	return latest, err
}

// write stores the job's status, unless the stored one is not oldJob's.
func (j *job) write(ctx context.Context, status Status, oldJob int64) error {
	text, err := json.Marshal(record{Status: status, Beat: j.service.config.Now()})
	if err != nil {
		return err
	}
	written, err := j.service.config.Store.ReplaceImport(ctx, blog.Import{Login: j.author, Job: j.id, Status: string(text)}, oldJob)
	if err != nil {
		return err
	}
	if !written {
		return errRunning
	}
	return nil
}
