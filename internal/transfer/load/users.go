package load

import (
	"context"
	"io"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer/table"
)

var loginColumn = []string{"login", "username"}

// usersAtOnce is how many accounts are being made at a time.
const usersAtOnce = 32

// Users makes the accounts of a file with the column login, and perhaps id, display_name and private.
func (c Config) Users(ctx context.Context, file io.ReadSeeker) (Summary, error) {
	r, err := c.open(ctx, file, loginColumn)
	if err != nil {
		return Summary{}, err
	}
	if err := r.each(ctx, r.addUsers); err != nil {
		return r.summary, err
	}
	return r.summary, r.finish(ctx)
}

func (r *run) addUsers(ctx context.Context, rows []table.Row, isResumed bool) ([]error, error) {
	refusals := make([]error, len(rows))
	var adds errgroup.Group
	adds.SetLimit(usersAtOnce)
	// Of rows that compete for a login or an id, the first must win.
	underWay := map[string]bool{}
	for i, row := range rows {
		user, id, err := r.userOf(row)
		if refusals[i] = err; err != nil {
			continue
		}
		shape := "login " + string(user.Login.Shape())
		if underWay[shape] || id != "" && underWay["id "+id] {
			if err := adds.Wait(); err != nil {
				return nil, err
			}
			clear(underWay)
		}
		underWay[shape], underWay["id "+id] = true, true
		adds.Go(func() error {
			if refusals[i] = r.Accounts.Load(ctx, user, id, isResumed); isOutage(refusals[i]) {
				return refusals[i]
			}
			return nil
		})
	}
	return refusals, adds.Wait()
}

// roundedNumber is what a spreadsheet makes of a long number, such as 1.23457E+18.
var roundedNumber = regexp.MustCompile(`^\d[.,]\d+[Ee]\+\d+$`)

func (r *run) userOf(row table.Row) (user blog.User, id string, err error) {
	if err := r.checkCells(row); err != nil {
		return user, "", err
	}
	if user.Login, err = parseLogin(row.Cell(r.table.Column(loginColumn...))); err != nil {
		return user, "", err
	}
	if id = row.Cell(r.table.Column("id")); roundedNumber.MatchString(id) {
		return user, "", badRow("a spreadsheet has rounded the id %s; format that column as text", id)
	}
	user.DisplayName = row.Cell(r.table.Column("displayname", "name"))
	switch private := row.Cell(r.table.Column("private", "isprivate")); strings.ToLower(private) {
	case "true", "t", "yes", "y", "1", "on", "x":
		user.Private = true
	case "false", "f", "no", "n", "0", "off", "":
	default:
		return user, "", badRow("private must be true or false, not %.20q", private)
	}
	return user, id, nil
}
