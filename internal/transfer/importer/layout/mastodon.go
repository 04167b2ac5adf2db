package layout

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

const (
	outboxName = "outbox.json"
	// mediaFolder starts what an attachment's URL and its file's path have in
	// common. What comes before it depends on where the server kept its files.
	mediaFolder = "media_attachments/files/"
)

const skipNoPictures Skip = "boosts and posts without pictures"

var errNoOutbox = errors.New("this looks like an archive from Mastodon, but has no outbox.json, which says what is public; import the whole archive")

// IsMastodonMedia reports whether a path or a URL is that of a post's attachment.
func IsMastodonMedia(name string) bool { return strings.Contains(name, mediaFolder) }

func mediaKey(name string) string {
	if start := strings.LastIndex(name, mediaFolder); start >= 0 {
		return name[start:]
	}
	return cleanURI(name)
}

// mastodon is an account's archive. Its outbox says who may see each post.
type mastodon []archiveFile

func findMastodon(files []*File) (archive mastodon, rest []*File) {
	return underTops(files, func(file *File) (top string, found bool) {
		if top, _, found := strings.Cut(file.Path, mediaFolder); found {
			return top, true
		}
		folder, name := path.Split(file.Path)
		return folder, (name == outboxName || name == "actor.json") && isActivityStream(file)
	})
}

func isActivityStream(file *File) bool {
	text, err := file.Open()
	if err != nil {
		return false
	}
	defer text.Close()
	head, _ := io.ReadAll(io.LimitReader(text, 4096)) // A damaged one still shows what it is.
	return slices.ContainsFunc([]string{"/ns/activitystreams", `"orderedItems"`, `"outbox.json"`}, func(sign string) bool {
		return bytes.Contains(head, []byte(sign))
	})
}

func (a mastodon) entries() []Entry {
	if len(a) == 0 {
		return nil
	}
	posts, entries := a.readOutboxes()
	byKey := map[string]*File{}
	for _, file := range a {
		byKey[mediaKey(file.uri)] = cmp.Or(byKey[mediaKey(file.uri)], file.File)
	}
	reasons, posted, narrowest := map[string]Skip{}, map[string]bool{}, map[string]blog.Visibility{}
	for _, post := range posts {
		for _, key := range post.sounds {
			reasons[key] = SkipNotPicture
		}
		for _, key := range post.uris {
			reasons[key], narrowest[key] = cmp.Or(reasons[key], post.withheld), max(narrowest[key], post.visibility)
		}
	}
	for _, post := range posts {
		// Of two archives of one account, the one that withholds a picture wins.
		if slices.ContainsFunc(post.uris, func(key string) bool { return reasons[key] != "" }) {
			entries = append(entries, post.withheldCarousels(byKey, cmp.Or(post.withheld, skipUnlisted))...)
			continue
		}
		for _, key := range post.uris {
			posted[key], post.visibility = true, max(post.visibility, narrowest[key])
		}
		entries = append(entries, post.entries(byKey, "name the post's other files as sources to post them")...)
	}
	for _, file := range a {
		switch key, stem := mediaKey(file.uri), withoutExtension(file.uri); {
		case stem == "avatar" || stem == "header":
			entries = append(entries, leftOut(file.File, skipProfile))
		case !posted[key] && !isRecord(key):
			entries = append(entries, leftOut(file.File, cmp.Or(reasons[key], skipUnlisted)))
		}
	}
	return entries
}

// readOutboxes takes nothing from an outbox that cannot be read to its end.
func (a mastodon) readOutboxes() (posts []status, notes []Entry) {
	room, hasOutbox := maxOutboxText, false
	for _, file := range a {
		if file.uri != outboxName {
			continue
		}
		hasOutbox = true
		box := outbox{file: file.File, room: &room}
		if err := box.read(); err != nil {
			notes = append(notes, leftOut(file.File, fmt.Errorf("this list of an archive from Mastodon cannot be read, so nothing is posted from it: %w", err)))
			continue
		}
		posts = append(posts, box.posts...)
		if box.boosts+box.bare > 0 {
			notes = append(notes, leftOut(file.File, fmt.Errorf("%w (%d and %d)", skipNoPictures, box.boosts, box.bare)))
		}
	}
	if !hasOutbox {
		notes = append(notes, Entry{Files: []*File{a[0].File}, Err: errNoOutbox})
	}
	return posts, notes
}
