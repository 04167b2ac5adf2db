package download

import (
	"encoding/csv"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/route"
)

// Follows sends those whom the caller subscribes to, as the CSV that Mastodon imports.
func Follows(config front.Config) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		people, err := blog.Collect(config.Relations.List(r.Context(), r.Caller, blog.Subscription.From(r.Caller.Login), ""))
		if err != nil {
			return err
		}
		rows := [][]string{{"Account address", "Show boosts"}}
		var own []blog.Login
		for _, user := range people {
			address := config.Federation.AddressOf(user.Login)
			if strings.HasPrefix(address, "-") {
				address = "'" + address // A spreadsheet would take it for a formula.
			}
			if rows = append(rows, []string{address, "true"}); !strings.HasPrefix(address, string(user.Login)+"@") {
				own = append(own, user.Login)
			}
		}
		// An ASCII handle leads back by its number.
		if err := config.Numbering.Publish(r.Context(), own); err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", "attachment; filename=following_accounts.csv")
		return csv.NewWriter(w).WriteAll(rows)
	}
}
