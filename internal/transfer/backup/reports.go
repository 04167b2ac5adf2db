package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

var reportSection = section{blank: func() record { return &reportRecord{} }, dump: dumpReports}

// reportRecord carries the pictures of its evidence.
type reportRecord struct {
	reportFields
	Evidence *evidenceRecord `json:"evidence,omitzero"`

	// pictures are set for writing, and files once it has been read.
	pictures [][]byte
	files    []*io.SectionReader
}

type reportFields struct {
	ID         blog.ID     `json:"id"`
	Reporter   blog.Login  `json:"reporter"`
	Accused    blog.Login  `json:"accused"`
	PostAuthor blog.Login  `json:"post_author,omitzero"`
	Post       blog.PostID `json:"post,omitzero"`
	Comment    blog.ID     `json:"comment,omitzero"`
	Reason     string      `json:"reason,omitzero"`
}

type evidenceRecord struct {
	DisplayName string `json:"display_name,omitzero"`
	Text        string `json:"text,omitzero"`
	// Alts and Sizes have an item for each picture.
	Alts  []string `json:"alts,omitzero"`
	Sizes []int    `json:"sizes,omitzero"`
	// Sum is that of all the pictures together.
	Sum blog.Checksum `json:"sum,omitzero"`
}

func (*reportRecord) kind() string { return "report" }

func (r *reportRecord) users() []blog.Login {
	return []blog.Login{r.Reporter, r.Accused, cmp.Or(r.PostAuthor, r.Accused)}
}

func (r *reportRecord) check() error {
	if r.ID.IsZero() {
		return errors.New("a report needs an id")
	}
	if r.Evidence == nil {
		return nil
	}
	if len(r.Evidence.Alts) != len(r.Evidence.Sizes) {
		return errors.New("a report's evidence needs an alt text for each picture")
	}
	room := blog.MaxPostBytes
	for _, size := range r.Evidence.Sizes {
		if size < 1 || size > room {
			return fmt.Errorf("a report's pictures must come to no more than %d MiB", blog.MaxPostBytes>>20)
		}
		room -= size
	}
	return nil
}

func (r *reportRecord) sizes() []int {
	if r.Evidence == nil {
		return nil
	}
	return r.Evidence.Sizes
}

func (r *reportRecord) writeFiles(out io.Writer) error {
	_, err := out.Write(slices.Concat(r.pictures...))
	return err
}

func (r *reportRecord) setFiles(files []*io.SectionReader) { r.files = files }

func (r *reportRecord) readPictures() (pictures [][]byte, _ error) {
	for _, file := range r.files {
		data, err := io.ReadAll(again(file))
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, data)
	}
	if pictures != nil && !(blog.Format{Sum: r.Evidence.Sum}).Admits(blog.ChecksumOf(slices.Concat(pictures...))) {
		return nil, blog.ErrDamaged
	}
	return pictures, nil
}

func dumpReports(ctx context.Context, d *dump) error {
	for report, err := range blog.WalkReports(ctx, d.Store.Reports) {
		if err != nil {
			return err
		}
		if err := dumpReport(ctx, d, report); err != nil {
			return err
		}
	}
	return nil
}

func dumpReport(ctx context.Context, d *dump, report blog.Report) error {
	r := &reportRecord{reportFields: reportFields(report)}
	evidence, found, err := d.Store.Evidence(ctx, report.ID)
	if err != nil {
		return err
	}
	if found {
		r.Evidence = &evidenceRecord{DisplayName: evidence.DisplayName, Text: evidence.Text, Alts: evidence.Alts}
	}
	for position := range evidence.Alts {
		data, err := d.Store.EvidencePicture(ctx, report.ID, position)
		if err != nil {
			return err
		}
		if len(data) == 0 { // It has just been settled.
			return nil
		}
		r.pictures, r.Evidence.Sizes = append(r.pictures, data), append(r.Evidence.Sizes, len(data))
	}
	if r.pictures != nil {
		r.Evidence.Sum = blog.ChecksumOf(slices.Concat(r.pictures...))
	}
	return d.write(r)
}

// restore leaves the same site alone, which has settled any report that it lacks.
func (r *reportRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	if to.target == sameSite || !to.admits(r) {
		return false, nil
	}
	const sameInstant = 8
	near, err := to.Store.Reports(ctx, blog.FirstIDAt(r.ID.Time().Add(-time.Microsecond)), sameInstant)
	if err != nil {
		return false, err
	}
	// A report that is there is written again, since a restore may have stopped before its evidence.
	added = !slices.ContainsFunc(near, func(there blog.Report) bool { return there.ID == r.ID })
	if err := to.Store.AddReport(ctx, blog.Report(r.reportFields)); err != nil {
		return false, err
	}
	if r.Evidence == nil {
		return added, nil
	}
	evidence := blog.Evidence{DisplayName: r.Evidence.DisplayName, Text: r.Evidence.Text, Alts: r.Evidence.Alts}
	pictures, err := r.readPictures()
	if blog.IsLost(err) {
		evidence.Alts = nil
	} else if err != nil {
		return false, err
	}
	return added, to.Store.AddEvidence(ctx, r.ID, evidence, pictures)
}
