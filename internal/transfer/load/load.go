// Package load brings an app's existing users and follows into a site, from CSV files of any size.
package load

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/transfer/importer/table"
)

// Config is what a load needs.
type Config struct {
	// Store keeps how far an unfinished load has got.
	Store interface {
		Document(ctx context.Context, name string) (string, error)
		PutDocument(ctx context.Context, name, text string) error
	}
	Accounts  *account.Service
	Relations *relation.Service
	// OnBadRow is told why a line is left out, and OnProgress how things stand after each batch.
	OnBadRow   func(line int, why string)
	OnProgress func(Summary)
}

// Summary counts a file's rows.
type Summary struct {
	// Loaded includes those that were there already, and Resumed those that an unfinished run had reached.
	Loaded, Resumed, Bad int
}

// batchRows is how many rows are held, and are loaded in parallel.
const batchRows = 2000

// batchLoader returns why each row was refused, or nil. With isResumed, an earlier run has loaded the rows.
type batchLoader func(ctx context.Context, rows []table.Row, isResumed bool) (refusals []error, _ error)

// run is the load of one file.
type run struct {
	Config
	table table.Table
	// checkpoint names the document with the last line that is loaded, and reached is what that first said.
	checkpoint string
	reached    int
	summary    Summary
}

// open finds the file's header, by any of some names for one column.
func (c Config) open(ctx context.Context, file io.ReadSeeker, columns []string) (*run, error) {
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, fmt.Errorf("it must be a file, and not a pipe: %w", err)
	}
	rows, found, err := table.Stream(file, columns...)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("it has no header with the column %s; save it as CSV, with the columns' names above the rows", columns[0])
	}
	r := &run{Config: c, table: rows, checkpoint: fmt.Sprintf("load %s %x", columns[0], sum.Sum(nil)[:16])}
	reached, err := c.Store.Document(ctx, r.checkpoint)
	r.reached, _ = strconv.Atoi(reached) // Without one, it starts at the top.
	return r, err
}

func (r *run) each(ctx context.Context, load batchLoader) error {
	var batch []table.Row
	for row, err := range r.table.Rows() {
		if err != nil {
			return errors.Join(r.flush(ctx, batch, load), err)
		}
		if batch = append(batch, row); len(batch) < batchRows {
			continue
		}
		if err := r.flush(ctx, batch, load); err != nil {
			return err
		}
		batch = batch[:0]
	}
	return r.flush(ctx, batch, load)
}

func (r *run) flush(ctx context.Context, batch []table.Row, load batchLoader) error {
	if len(batch) == 0 {
		return nil
	}
	last := batch[len(batch)-1].Line
	isResumed := last <= r.reached
	refusals, err := load(ctx, batch, isResumed)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	for i, refusal := range refusals {
		if refusal == nil {
			r.summary.Loaded++
			continue
		}
		r.summary.Bad++
		r.OnBadRow(batch[i].Line, blog.MessageOf(refusal))
	}
	if isResumed {
		r.summary.Resumed += len(batch)
	} else if err := r.Store.PutDocument(ctx, r.checkpoint, strconv.Itoa(last)); err != nil {
		return err
	}
	r.OnProgress(r.summary)
	return nil
}

// finish makes the next run with this file go through all of it.
func (r *run) finish(ctx context.Context) error { return r.Store.PutDocument(ctx, r.checkpoint, "") }

// checkCells refuses a row that would be misread.
func (r *run) checkCells(row table.Row) error {
	if slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.ContainsRune(cell, utf8.RuneError) }) {
		return badRow("it is not in UTF-8; save the file as CSV UTF-8")
	}
	if columns := len(r.table.Header.Cells); len(row.Cells) > columns && strings.Join(row.Cells[columns:], "") != "" {
		return badRow("it has more cells than the header; put a text that holds the separator in quotes")
	}
	return nil
}

func badRow(format string, args ...any) error {
	return blog.Errorf(blog.InvalidParameter, format, args...)
}

// parseLogin takes one as it is often written, after an @.
func parseLogin(cell string) (blog.Login, error) {
	return blog.ParseLogin(strings.TrimPrefix(cell, "@"))
}

// isOutage reports whether an error is the site's, and so stops the load, and not the row's.
func isOutage(err error) bool {
	return blog.CodeOf(err) == blog.Unavailable || blog.CodeOf(err) == blog.Internal
}
