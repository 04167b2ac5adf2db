package web

import (
	"time"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/words"
)

// visit is who is looking, where and when. Whatever holds a form or a time carries one.
type visit struct {
	// Caller is nil for a stranger.
	Caller *person
	// Here is where to come back to after signing in or sending a form.
	Here string
	// item, if set, ends the ids within a list's item that may show the same thing as another.
	item        string
	now         time.Time
	membersOnly bool
	mentions    *mention.Reader
}

func (h *handler) visitOf(r *route.Request) visit {
	v := visit{Here: here(r), now: h.Now(), membersOnly: h.MembersOnly, mentions: h.Mentions.Reader(r.Context())}
	if isSignedIn(r) {
		v.Caller = &person{r.Caller}
	}
	return v
}

// ElementID is an id that no other item on the page has, even for the same thing.
func (v visit) ElementID(kind, thing string) string { return kind + "-" + thing + v.item }

func isSignedIn(r *route.Request) bool { return r.Caller.IsActive() }

// moment is a time as the templates see one.
type moment struct{ at, now time.Time }

func (v visit) At(at time.Time) moment { return moment{at.UTC(), v.now} }

func (m moment) Timestamp() string { return m.at.Format(time.RFC3339) }

// IsDate means that the label is a date in UTC, which a script moves to the reader's zone.
func (m moment) IsDate() bool { return m.now.Sub(m.at) >= 7*day || m.at.Sub(m.now) >= day }

func (m moment) Label() words.Text {
	switch age := m.now.Sub(m.at); {
	case m.IsDate():
		return words.Date(m.at)
	case age.Abs() < time.Minute:
		return words.New("just now")
	case age <= -time.Hour:
		return words.New("%d hours from now", int(-age/time.Hour))
	case age < 0:
		return words.New("%d minutes from now", int(-age/time.Minute))
	case age < time.Hour:
		return words.New("%d minutes ago", int(age/time.Minute))
	case age < day:
		return words.New("%d hours ago", int(age/time.Hour))
	default:
		return words.New("%d days ago", int(age/day))
	}
}
