package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestStatsForTimesAsPeopleTypeThem(t *testing.T) {
	running := serve(t, app.Options{Now: func() time.Time { return time.Date(2026, 3, 1, 12, 0, 30, 0, time.UTC) }})
	ada := running.SignUp("ada")
	testenv.Check(t, running.Accounts.SetRole(t.Context(), blog.Operator, "ada", blog.Admin))
	post := ada.With("Idempotency-Key", "key").Publish("")
	ada.With("Idempotency-Key", "key").Publish("")
	size := len(ada.Get(post.Images[0].URL).Body) + len(ada.Get(post.Images[0].ThumbnailURL).Body)
	one, none := fmt.Sprintf(`{"posts":1,"bytes":%d,"media":{"db":{"posts":1,"bytes":%[1]d}}}`+"\n", size), `{"posts":0,"bytes":0,"media":{}}`+"\n"

	for query, want := range map[string]string{
		"": one, "from=&to=": one, "from=2026-03-01&to=2026-03-02": one, "from=2026/3/1": one, "from=20260302": none, "to=2026-03-01": none,
		"to=2026-03-01T12:00:00Z": none, "to=2026-03-01t12:01:00.000z": one, "to=2026-03-01+12:01": one,
		"to=2026-03-01T14:00:00%2B02:00": none, "to=2026-03-01T14:00:00+02:00": none, "to=2026-03-01+14:01:00+%2B0200": one,
	} {
		equal(t, query, string(ada.Get("/stats?"+query).Want(http.StatusOK).Body), want)
	}
	contains(t, ada.Get("/stats?from=01/02/2026").WantProblem(400, "invalid_parameter"), "start with the year")
	contains(t, ada.Get("/stats?from=2026-02-01&to=2026-01-01").WantProblem(400, "invalid_parameter"), "earlier")
	ada.Do("DELETE", "/stats").Want(http.StatusNoContent)
	equal(t, "after a reset", string(ada.Get("/stats").Body), none)
}
