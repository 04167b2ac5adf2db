package form

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
)

// File is a file in a Streamed body. It can be read until the next is asked for.
type File struct {
	Name string
	Data io.Reader
}

func boundaryOf(r *http.Request) string {
	_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // What is malformed is no form.
	return params["boundary"]
}

// Files yields the files of a form, and its field of that name; or else the whole body as one file.
// It adds the form's other fields to others as it passes them.
func Files(r *http.Request, body io.Reader, field string, others url.Values) iter.Seq2[File, error] {
	const maxFieldBytes = 1 << 10
	return func(yield func(File, error) bool) {
		if boundaryOf(r) == "" {
			yield(File{Data: body}, nil)
			return
		}
		for parts, fields := multipart.NewReader(body, boundaryOf(r)), 0; fields < maxFields; {
			part, err := parts.NextPart()
			if err == io.EOF { // A wrapped one means that the form was cut short.
				return
			}
			if err != nil {
				yield(File{}, describePartError(err))
				return
			}
			if part.FileName() == "" && part.FormName() != field {
				text, _ := io.ReadAll(io.LimitReader(part, maxFieldBytes)) // The next part meets the same error.
				others.Add(part.FormName(), string(text))
				fields++
			} else if !yield(File{Name: part.FileName(), Data: partReader{part}}, nil) {
				return
			}
		}
		yield(File{}, errTooManyFields)
	}
}

type partReader struct{ part *multipart.Part }

func (p partReader) Read(buffer []byte) (int, error) {
	n, err := p.part.Read(buffer)
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	return n, describePartError(err)
}

func describePartError(err error) error {
	if blog.CodeOf(err) != blog.Internal {
		return err
	}
	return blog.Errorf(blog.InvalidParameter, "the form is malformed or was cut short; try again")
}

// CopyFieldToQuery copies a field from the start of a Streamed form into the query, where
// that lacks it. The body is left as it was.
func CopyFieldToQuery(r *http.Request, field string) {
	query := r.URL.Query()
	if query.Has(field) || boundaryOf(r) == "" {
		return
	}
	const headBytes = 4 << 10
	head, _ := io.ReadAll(io.LimitReader(r.Body, headBytes)) // The handler sees the same error.
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(head), r.Body), r.Body}
	parts := multipart.NewReader(bytes.NewReader(head), boundaryOf(r))
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		if value, err := io.ReadAll(part); err == nil && part.FormName() == field {
			query.Set(field, string(value))
			address := *r.URL
			address.RawQuery = query.Encode()
			r.URL = &address
			return
		}
	}
}
