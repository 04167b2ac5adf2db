package layout

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/markup"

	"github.com/img2web/img2web/internal/blog"
)

// An outbox has every post and boost of an account, so it is read one at a
// time. These bound the file, one activity, and what is kept of all outboxes.
const (
	maxOutboxBytes   = 1 << 30
	maxActivityBytes = 1 << 20
	maxOutboxText    = 64 << 20
)

const skipLocalOnly Skip = "for its own server only"

var errOutboxForm = errors.New("it is cut short, or its form is unknown")

// status is a post with attachments.
type status struct {
	listedPost
	sounds []string
	// withheld is empty for one that can be posted.
	withheld Skip
}

type outbox struct {
	file *File
	// room is the bytes that may yet be kept.
	room *int

	posts []status
	// bare counts the posts without attachments.
	boosts, bare int
}

func (o *outbox) read() error {
	text, err := o.file.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	window := &io.LimitedReader{R: io.LimitReader(text, maxOutboxBytes), N: maxActivityBytes}
	decoder := json.NewDecoder(window)
	if !takes(decoder, '{') {
		return errOutboxForm
	}
	hasItems := false
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if key == "orderedItems" {
			hasItems, err = true, o.readItems(decoder, window)
		} else {
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if !hasItems || !takes(decoder, '}') {
		return errOutboxForm
	}
	return nil
}

func takes(decoder *json.Decoder, delimiter json.Delim) bool {
	token, _ := decoder.Token() // An error gives no token.
	return token == delimiter
}

func (o *outbox) readItems(decoder *json.Decoder, window *io.LimitedReader) error {
	if !takes(decoder, '[') {
		return errOutboxForm
	}
	for decoder.More() {
		window.N = maxActivityBytes
		var activity struct {
			Type string
			// Object is mostly a string for a boost.
			Object json.RawMessage
		}
		if err := decoder.Decode(&activity); err != nil {
			return err
		}
		switch activity.Type {
		case "Announce":
			o.boosts++
		case "Create":
			if err := o.addNote(activity.Object); err != nil {
				return err
			}
		}
	}
	if !takes(decoder, ']') {
		return errOutboxForm
	}
	return nil
}

// note is a post in ActivityPub. LocalOnly is from Mastodon's fork Hometown.
type note struct {
	To, CC                      []string
	Published, Summary, Content string
	Sensitive, LocalOnly        bool
	Attachment                  []struct{ URL, MediaType, Name string }
}

func (o *outbox) addNote(object json.RawMessage) error {
	var n note
	if err := json.Unmarshal(object, &n); err != nil {
		return err
	}
	const overheadBytes = 128
	post := status{listedPost: listedPost{list: o.file, cover: blog.Cover{Sensitive: n.Sensitive, Warning: strings.TrimSpace(n.Summary)}}}
	post.visibility, post.withheld = n.audience()
	for _, attachment := range n.Attachment {
		key := mediaKey(attachment.URL)
		switch {
		case attachment.URL == "": // It is a link's preview.
			continue
		case strings.HasPrefix(attachment.MediaType, "audio/"):
			post.sounds = append(post.sounds, key)
		default:
			post.uris, post.alts = append(post.uris, key), append(post.alts, attachment.Name)
		}
		*o.room -= overheadBytes + len(attachment.URL) + len(attachment.Name)
	}
	if len(post.uris)+len(post.sounds) == 0 {
		o.bare++
		return nil
	}
	post.caption = markup.Plain(n.Content)
	post.at, _ = time.Parse(time.RFC3339, n.Published) // Zero leaves the date to the picture.
	if *o.room -= overheadBytes + len(post.caption) + len(post.cover.Warning); *o.room < 0 {
		return errLongList
	}
	o.posts = append(o.posts, post)
	return nil
}

// audience also says why a post cannot be shown here to the same people, if it cannot.
func (n note) audience() (blog.Visibility, Skip) {
	switch {
	case n.LocalOnly:
		return blog.OnlyMe, skipLocalOnly
	case slices.ContainsFunc(n.To, isEveryone):
		return blog.Public, ""
	case slices.ContainsFunc(n.CC, isEveryone):
		return blog.Unlisted, ""
	case slices.ContainsFunc(n.To, func(address string) bool { return strings.HasSuffix(address, "/followers") }):
		return blog.FollowersOnly, ""
	}
	return blog.OnlyMe, skipMessage
}

func isEveryone(address string) bool {
	return address == "https://www.w3.org/ns/activitystreams#Public" || address == "as:Public" || address == "Public"
}
