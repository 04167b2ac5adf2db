package form

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

const maxIdempotencyKeyBytes = 255

// IdempotencyKey returns the request's, or "".
func IdempotencyKey(header http.Header) (string, error) {
	key := strings.Trim(header.Get("Idempotency-Key"), `"`)
	if len(key) > maxIdempotencyKeyBytes {
		return "", blog.Errorf(blog.InvalidParameter, "an Idempotency-Key may be at most %d bytes long", maxIdempotencyKeyBytes)
	}
	return key, nil
}

// File returns the content of an uploaded file, or nil if none was sent.
func (p *Params) File(name string) ([]byte, error) {
	if p.Text(name) == "" || p.Text(name) == emptyFile {
		return nil, nil
	}
	return decodeUpload(p.Text(name), p.binary)
}

// UploadParam names, in order, the uploads that a post is made of.
const UploadParam = "upload"

// Uploads reads those, which a post has in place of files.
func (p *Params) Uploads() (ids []blog.ID, _ error) {
	for _, text := range p.Texts(UploadParam) {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		id, err := blog.ParseID(text)
		if err != nil {
			return nil, blog.Errorf(blog.InvalidParameter, "%s must be an id that POST /uploads gave, not %.40q", UploadParam, text)
		}
		if slices.Contains(ids, id) {
			return nil, blog.Errorf(blog.InvalidParameter, "%s names %s twice; each can be posted once", UploadParam, id)
		}
		if ids = append(ids, id); len(ids) > blog.MaxImages {
			return nil, blog.Errorf(blog.InvalidParameter, "a post has up to %d images", blog.MaxImages)
		}
	}
	if ids != nil && p.hasAny(ImageParam) {
		return nil, blog.Errorf(blog.InvalidParameter, "send either %s or %s, not both", UploadParam, ImageParam)
	}
	return ids, nil
}

func (p *Params) hasAny(name string) bool {
	return slices.ContainsFunc(p.Texts(name), func(text string) bool { return strings.TrimSpace(text) != "" })
}

// Edit reads the changes to a post.
func (p *Params) Edit() (edit blog.Edit, err error) {
	edit.Caption, edit.Alts = p.Optional("caption"), p.Texts(AltParam)
	if p.values.Has("warning") {
		edit.Warning = new(p.Word("warning"))
	}
	if edit.Visibility, err = p.Visibility(); err != nil {
		return edit, err
	}
	edit.Sensitive, err = p.Flag("sensitive")
	return edit, err
}

// Draft reads a new post. A file without bytes is skipped, with its alt text, since some clients send one for a field that is not used.
func (p *Params) Draft(header http.Header) (post.Draft, error) { return p.draft(header, "", emptyFile) }

// BrowserDraft is Draft for a browser, which names a file only if someone chose it. An empty one is kept, to be refused.
func (p *Params) BrowserDraft(header http.Header) (post.Draft, error) { return p.draft(header, "") }

func (p *Params) draft(header http.Header, skipped ...string) (draft post.Draft, err error) {
	edit, err := p.Edit()
	if err != nil {
		return draft, err
	}
	typed := post.Edited(&blog.Post{}, edit)
	draft.Caption, draft.Visibility, draft.Cover = typed.Caption, typed.Visibility, typed.Cover
	if draft.IdempotencyKey, err = IdempotencyKey(header); err != nil {
		return draft, err
	}
	if draft.PostedAt, err = p.Time("posted_at"); err != nil {
		return draft, err
	}
	motion, err := p.Flag(MotionParam)
	if err != nil {
		return draft, err
	}
	draft.Motion = motion != nil && *motion
	images, alts := p.Texts(ImageParam), p.Texts(AltParam)
	if p.hasAny(UploadParam) {
		draft.Alts = alts
		return draft, nil
	}
	for i, image := range images {
		if slices.Contains(skipped, image) {
			continue
		}
		if err := p.AddFile(&draft, image); err != nil {
			return draft, err
		}
		if i < len(alts) {
			draft.Alts = append(draft.Alts, alts[i])
		}
	}
	// Surplus alt texts are left for the service to refuse, unless they are empty.
	for _, alt := range alts[min(len(images), len(alts)):] {
		if alt != "" {
			draft.Alts = append(draft.Alts, alt)
		}
	}
	return draft, nil
}

// AddFile adds a parameter's value, which is a picture or a clip, to a draft.
func (p *Params) AddFile(draft *post.Draft, value string) error {
	if file := p.clips[value]; file != nil {
		draft.AddClip(nil, file)
		return nil
	}
	upload, err := decodeUpload(value, p.binary)
	draft.Uploads = append(draft.Uploads, upload)
	return err
}

func decodeUpload(sent string, mayBeBinary bool) ([]byte, error) {
	if sent == emptyFile {
		return []byte{}, nil
	}
	// No image file passes for base64 even in its first bytes, so this costs a real one nothing.
	if mayBeBinary && strings.ContainsFunc(sent[:min(len(sent), 32)], isBinary) {
		return asBytes(sent), nil
	}
	decoded, ok := decodeBase64(sent)
	if ok {
		return decoded, nil
	}
	if mayBeBinary {
		return asBytes(sent), nil
	}
	return nil, blog.Errorf(blog.InvalidParameter, "%s is not base64; send the file's content as base64, or as a multipart file", ImageParam)
}

func isBinary(r rune) bool { return r > '~' || r < '\t' }

// decodeBase64 reads base64 as people send it: padded or not, wrapped, URL-safe,
// as a data URL, or with each + turned into a space by a form.
func decodeBase64(text string) ([]byte, bool) {
	text = strings.TrimLeft(text, " \t\r\n")
	if len(text) > 5 && strings.EqualFold(text[:5], "data:") {
		_, text, _ = strings.Cut(text, ",")
		if unescaped, err := url.PathUnescape(text); err == nil {
			text = strings.TrimLeft(unescaped, " ")
		}
	}
	// A space is a lost + only if no + survived, and then only before the padding.
	spaceIsPlus := !strings.ContainsAny(text, "+-_")
	clean := make([]byte, 0, len(text))
	padded := false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '=':
			padded = true
		case c == '\r' || c == '\n' || c == '\t' || c == ' ' && (padded || !spaceIsPlus):
		case padded:
			return nil, false
		case c == ' ' || c == '-':
			clean = append(clean, '+')
		case c == '_':
			clean = append(clean, '/')
		default:
			clean = append(clean, c)
		}
	}
	if len(clean)%4 == 1 && strings.HasSuffix(strings.TrimRight(text, "\r\n"), " ") {
		clean = clean[:len(clean)-1] // That space was only a space.
	}
	decoded, err := base64.RawStdEncoding.AppendDecode(nil, clean)
	return decoded, err == nil && len(decoded) > 0
}
