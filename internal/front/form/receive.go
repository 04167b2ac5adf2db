package form

import (
	"crypto/rand"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
)

// body is a request's, once it has arrived. In place of a clip it has a name, under which the Params keep that.
type body struct {
	contentType string
	data        []byte
	// parts are those of a multipart form, whose contents are all that data has.
	parts []part
}

type part struct {
	name       string
	isFile     bool
	start, end int64
}

// receiver takes one body from its client.
type receiver struct {
	*Reader
	takes Body
	to    *Params
	body  *body
	spool spool
}

func (in *receiver) receive(w http.ResponseWriter, r *http.Request) error {
	defer in.spool.discard()
	mediaType, options, _ := mime.ParseMediaType(in.body.contentType) // parse refuses what is malformed.
	isForm, isFile := mediaType == multipartType, isOneFile(in.body.contentType, mediaType)
	limit := int64(maxOtherBody)
	switch {
	case in.takes == Media && (isForm || isFile):
		limit = MaxUploadBody + in.clips.MaxBytes()
		if r.ContentLength > limit {
			return in.refuseLarge(r, limit)
		}
	case in.takes != Fields:
		limit = MaxUploadBody
	}
	source, err := Paced(w, r, limit)
	if err != nil {
		return err
	}
	if isForm {
		err = in.addParts(multipart.NewReader(source, options["boundary"]))
	} else {
		err = in.add(source, isFile, r.ContentLength)
	}
	if err != nil {
		return err
	}
	if in.spool.file == nil {
		in.body.data = in.spool.head
		return nil
	}
	leave, err := in.turns.Enter(r.Context(), parsingFactor*in.spool.size())
	if err != nil {
		return err
	}
	in.to.onRelease(leave)
	in.body.data, err = in.spool.load()
	return err
}

// refuseLarge names the limit of a clip if the body is said to be one, and waits for none of it.
func (in *receiver) refuseLarge(r *http.Request, limit int64) error {
	if strings.HasPrefix(in.body.contentType, "video/") {
		return in.clips.CheckSize(r.ContentLength)
	}
	return describeBodyError(&http.MaxBytesError{Limit: limit})
}

func (in *receiver) addParts(parts *multipart.Reader) error {
	for range maxFields {
		next, err := parts.NextPart()
		if err == io.EOF { // A form that is cut short gives a wrapped EOF.
			return nil
		}
		if err != nil {
			return malformedForm(err)
		}
		added := part{name: next.FormName(), isFile: next.FileName() != "", start: in.spool.size()}
		if err := in.add(next, strings.HasPrefix(added.name, ImageParam) || added.name == FileParam, 0); err != nil {
			return malformedForm(err)
		}
		added.end = in.spool.size()
		in.body.parts = append(in.body.parts, added)
	}
	return errTooManyFields
}

func malformedForm(err error) error {
	if blog.CodeOf(err) != blog.Internal {
		return err
	}
	return blog.Errorf(blog.InvalidParameter, "the multipart form is malformed: %.80s", err)
}

// add spools a part or a whole body, which is said to have at least so many bytes.
func (in *receiver) add(content io.Reader, mayBeClip bool, bytes int64) error {
	head, err := io.ReadAll(io.LimitReader(content, clip.HeadBytes))
	if err != nil {
		return err
	}
	if mayBeClip && in.takes == Media && clip.Recognize(head) {
		return in.addClip(io.MultiReader(strings.NewReader(string(head)), content), bytes)
	}
	if bytes > MaxUploadBody {
		return describeBodyError(&http.MaxBytesError{Limit: MaxUploadBody})
	}
	if _, err := in.spool.Write(head); err != nil {
		return err
	}
	if len(head) == clip.HeadBytes {
		_, err = io.Copy(&in.spool, content)
	}
	return err
}

func (in *receiver) addClip(content io.Reader, bytes int64) error {
	if err := in.clips.CheckSize(bytes); err != nil {
		return err
	}
	room := &claim{room: &in.clipRoom}
	in.to.onRelease(room.release)
	file, err := in.clips.Spool(io.TeeReader(content, room))
	if err != nil {
		return err
	}
	in.to.onRelease(file.Close)
	if in.to.clips == nil {
		in.to.clips = map[string]*clip.File{}
	}
	name := rand.Text()
	in.to.clips[name] = file
	_, err = io.WriteString(&in.spool, name)
	return err
}
