package layout

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// The bounds of one list, and of all together. They are far above a real
// account's, and keep a made-up list from filling the memory.
const (
	maxListBytes  = 32 << 20
	maxListValues = 1 << 20
	maxListed     = 500_000
)

var errLongList = errors.New("it lists too many things")

// flatListName is the one list of an archive from before 2021.
const flatListName = "media.json"

// lists is what an archive says of its files.
type lists struct {
	// withdrawn are the posts that were archived or deleted.
	posts, withdrawn []listedPost
	// reasons has the files that are listed as something else than a post.
	reasons map[string]Skip
	// notes are about the lists themselves.
	notes []Entry

	listed int
	// carousels finds the post that a flat list's row belongs to.
	carousels map[flatPost]int
	rows      map[flatRow]bool
}

func readLists(files []archiveFile) *lists {
	l := &lists{reasons: map[string]Skip{}, carousels: map[flatPost]int{}, rows: map[flatRow]bool{}}
	unread := Entry{Files: []*File{files[0].File}, Err: errNoList}
	hasPosts := false
	var newLists []*File
	for _, file := range files {
		var err error
		switch match := instagramList.FindStringSubmatch(file.uri); {
		case file.uri == flatListName:
			hasPosts, err = true, l.addFlatList(file.File)
		case match == nil:
		case match[2] == "html":
			unread = Entry{Files: []*File{file.File}, Err: errHTML}
		// How this form marks a draft or an archived post is not known.
		case path.Base(file.uri) == "posts.json":
			unread = Entry{Files: []*File{file.File}, Err: errNewList}
			newLists = append(newLists, file.File)
		case match[1] == "posts":
			hasPosts, err = true, l.addPosts(file.File)
		case match[1] == "reels" || match[1] == "igtv_videos":
			err = l.addReels(file.File)
		case unpublished[match[1]] != "":
			err = l.addOthers(file.File, unpublished[match[1]])
		}
		if err != nil {
			l.notes = append(l.notes, Entry{Files: []*File{file.File}, Err: fmt.Errorf("the list cannot be read: %w", err)})
		}
	}
	if !hasPosts {
		l.notes = append(l.notes, unread)
		return l
	}
	for _, file := range newLists {
		_ = l.addOthers(file, skipOnlyInNewList) // Nothing is posted from it either way.
		l.notes = append(l.notes, leftOut(file, skipNewList))
	}
	return l
}

func (l *lists) isWithdrawn(uri string) bool {
	return l.reasons[uri] == skipDeleted || l.reasons[uri] == skipArchived
}

// read counts a list's values by their commas, before any memory is spent on them.
func (l *lists) read(file *File) ([]byte, error) {
	text, err := file.Read(maxListBytes)
	if err != nil {
		return nil, err
	}
	if l.listed > maxListed || bytes.Count(text, []byte(",")) > maxListValues {
		return nil, errLongList
	}
	return bytes.TrimSpace(text), nil
}

// medium is a post, or one of its pictures and videos.
type medium struct {
	URI     string   `json:"uri"`
	Title   string   `json:"title"`
	Created int64    `json:"creation_timestamp"`
	Media   []medium `json:"media"`
}

func (m medium) uris() (uris []string) {
	for _, item := range m.Media {
		uris = append(uris, cleanURI(item.URI))
	}
	return uris
}

func (l *lists) addPosts(file *File) error {
	text, err := l.read(file)
	if err != nil {
		return err
	}
	// An account with one post has no array.
	if bytes.HasPrefix(text, []byte("{")) {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	var posts []medium
	if err := json.Unmarshal(text, &posts); err != nil {
		return err
	}
	return l.add(file, posts)
}

// addReels reads a list that has its posts under a key.
func (l *lists) addReels(file *File) error {
	text, err := l.read(file)
	if err != nil {
		return err
	}
	var list struct {
		Reels []medium `json:"ig_reels_media"`
		IGTV  []medium `json:"ig_igtv_media"`
	}
	if err := json.Unmarshal(text, &list); err != nil {
		return err
	}
	return l.add(file, append(list.Reels, list.IGTV...))
}

func (l *lists) add(file *File, posts []medium) error {
	before := len(l.posts)
	for _, post := range posts {
		if len(post.Media) == 0 {
			continue
		}
		listed := listedPost{list: file, uris: post.uris()}
		// A carousel has its own caption and time, and a lone picture carries them itself.
		listed.caption = repairText(cmp.Or(post.Title, post.Media[0].Title))
		listed.at = unixTime(cmp.Or(post.Created, post.Media[0].Created))
		l.posts, l.listed = append(l.posts, listed), l.listed+len(listed.uris)
	}
	if len(posts) > 0 && len(l.posts) == before {
		return errors.New("its form is unknown")
	}
	return nil
}

// addOthers takes every uri in a list, whatever its form.
func (l *lists) addOthers(file *File, reason Skip) error {
	text, err := l.read(file)
	if err != nil {
		return err
	}
	if !json.Valid(text) {
		return errors.New("it is not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	var previous json.Token
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if uri, isText := token.(string); isText && previous == "uri" {
			l.addReason(cleanURI(uri), reason)
		}
		previous = token
	}
	if reason == skipDeleted || reason == skipArchived {
		l.addWithdrawn(file, text)
	}
	return nil
}

// addReason keeps the reason that says the most.
func (l *lists) addReason(uri string, reason Skip) {
	if l.reasons[uri] == "" || !l.isWithdrawn(uri) && reason != skipOnlyInNewList {
		l.reasons[uri] = reason
		l.listed++
	}
}

func (l *lists) addWithdrawn(file *File, text []byte) {
	var byKey map[string][]medium
	_ = json.Unmarshal(text, &byKey) // In any other form, its pictures are still known one by one.
	for _, posts := range byKey {
		for _, post := range posts {
			if len(post.Media) > 1 {
				l.withdrawn, l.listed = append(l.withdrawn, listedPost{list: file, uris: post.uris()}), l.listed+len(post.Media)
			}
		}
	}
}

// flatPost is what the rows of one carousel share.
type flatPost struct {
	Caption string `json:"caption"`
	TakenAt string `json:"taken_at"`
}

type flatRow struct {
	flatPost
	Path string `json:"path"`
}

func isFlatList(file *File) bool {
	text, _ := file.Read(maxListBytes) // Other programs write a media.json too.
	return bytes.Contains(text, []byte(`"taken_at"`)) && bytes.Contains(text, []byte(`"path"`))
}

func (l *lists) addFlatList(file *File) error {
	text, err := l.read(file)
	if err != nil {
		return err
	}
	var list struct {
		Photos []flatRow `json:"photos"`
		Videos []flatRow `json:"videos"`
	}
	if err := json.Unmarshal(text, &list); err != nil {
		return err
	}
	for _, row := range append(list.Photos, list.Videos...) {
		// Two archives of one account have the same rows.
		if l.rows[row] {
			continue
		}
		l.rows[row] = true
		at, err := time.Parse(time.RFC3339, row.TakenAt)
		if err != nil {
			at, _ = time.Parse("2006-01-02T15:04:05", row.TakenAt) // Zero leaves the date to the picture.
		}
		index, begun := l.carousels[row.flatPost]
		if !begun || at.IsZero() {
			index = len(l.posts)
			l.carousels[row.flatPost] = index
			l.posts = append(l.posts, listedPost{list: file, caption: repairText(row.Caption), at: at})
		}
		l.posts[index].uris = append(l.posts[index].uris, cleanURI(row.Path))
		l.listed++
	}
	return nil
}

// unixTime takes 0 for unknown.
func unixTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// repairText undoes Instagram's escaping of each byte of UTF-8 as a character of its own.
func repairText(text string) string {
	if raw, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && utf8.ValidString(raw) {
		return raw
	}
	return text
}
