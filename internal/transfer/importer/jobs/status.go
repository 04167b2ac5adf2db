package jobs

import (
	"fmt"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer"
)

// State is how a user's latest import stands. The values are part of the API.
type State string

// An import is Done if it reached its end, even if some of its pictures failed.
const (
	None    State = "none"
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
)

// Status is a user's latest import, as it is stored and as the API gives it.
type Status struct {
	ID    blog.ID `json:"id,omitzero"`
	State State   `json:"state"`
	// Uploading means that it is Running, but would be lost if its sender left.
	Uploading bool `json:"uploading,omitempty"`
	Posted    int  `json:"posted"`
	Skipped   int  `json:"skipped"`
	Failed    int  `json:"failed"`
	// Reached is how many of the Total items are done. Both are 0 until the archive has been listed.
	Reached int `json:"reached"`
	Total   int `json:"total"`
	// Error says why the State is Failed.
	Error string `json:"error,omitempty"`
	// InDoubt counts the posts that came in for their author alone, by why they may be private.
	InDoubt []importer.Kind `json:"in_doubt,omitempty"`
	// SkippedByKind and the first Failures are set at the end.
	SkippedByKind []importer.Kind `json:"skipped_by_kind,omitempty"`
	Failures      []Failure       `json:"failures,omitempty"`
}

// Failure names a file that could not be posted.
type Failure struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// These keep a stored Status small.
const (
	maxFailures  = 20
	maxTextRunes = 240
)

var (
	errCutShort = blog.Errorf(blog.Unavailable, "the import was cut short when its server stopped; send the archive again, and only what is missing is added")
	errCutOff   = blog.Errorf(blog.InvalidParameter, "the upload ended before the whole archive had arrived, so nothing was imported; send it again")
)

func progressOf(soFar *importer.Summary) Status {
	return Status{
		ID: soFar.ID, State: Running, InDoubt: soFar.InDoubtByKind(), Posted: soFar.Posted, Skipped: len(soFar.Skipped), Failed: len(soFar.Failed),
		Reached: soFar.Total - soFar.NotReached, Total: soFar.Total,
	}
}

func outcomeOf(summary *importer.Summary, err error) Status {
	status := progressOf(summary)
	status.State, status.SkippedByKind = Done, summary.SkippedByKind()
	for _, note := range summary.Failed[:min(len(summary.Failed), maxFailures)] {
		status.Failures = append(status.Failures, Failure{Name: shorten(note.Name), Reason: shorten(note.Reason)})
	}
	switch {
	case err != nil:
		return status.failing(blog.MessageOf(err))
	case summary.FoundNothing():
		return status.failing(status.Failures[0].Reason)
	}
	return status
}

func (s Status) failing(why string) Status {
	s.State, s.Uploading, s.Error = Failed, false, shorten(why)
	return s
}

func shorten(text string) string { return fmt.Sprintf("%.*s", maxTextRunes, text) }
