package media

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// loginBytesPerFolder keeps a long login's hex within a file name's 255 bytes.
const loginBytesPerFolder = 100

// keyOf names a file within its site's prefix, and is part of the stored
// formats. In hex, no file system can fold or refuse a login.
func keyOf(post *blog.Post, file blog.FileID) string {
	name := fileName{author: post.Author, image: post.Images[file.Position].Name, FileID: file}
	if name.image.IsZero() {
		name.post = post.ID
	}
	return name.key()
}

// fileName is what a key says. It has an image's name, or else a post and a position.
type fileName struct {
	author blog.Login
	image  blog.ID
	post   blog.PostID
	blog.FileID
}

func (n fileName) key() string {
	var folders strings.Builder
	for part := range slices.Chunk([]byte(n.author), loginBytesPerFolder) {
		fmt.Fprintf(&folders, "%x/", part)
	}
	if !n.image.IsZero() {
		return fmt.Sprintf("%s%s-%s", folders.String(), n.image, n.Rendition)
	}
	return fmt.Sprintf("%s%s-%d-%s", folders.String(), n.post, n.Position, n.Rendition)
}

const anyRendition = `(thumbnail|medium|portable|full|large|original|video|motion)`

var fileKey = regexp.MustCompile(`^([0-9a-f/]+)/([0-9a-f-]{36})(?:-(\d{1,3}))?-` + anyRendition + `$`)

// parseKey is the reverse of key.
func parseKey(key string) (name fileName, ok bool) {
	parts := fileKey.FindStringSubmatch(key)
	if parts == nil {
		return name, false
	}
	login, loginErr := hex.DecodeString(strings.ReplaceAll(parts[1], "/", ""))
	id, idErr := blog.ParseID(parts[2])
	name.author, name.Rendition = blog.Login(login), blog.Rendition(parts[4])
	if parts[3] == "" {
		name.image = id
	} else {
		name.post = blog.PostID(id)
		name.Position, _ = strconv.Atoi(parts[3]) // The pattern took only digits.
	}
	return name, loginErr == nil && idErr == nil && name.key() == key
}

const probePrefix = "probe-"

// scratchKey matches what a killed process leaves of a probe, or of a file that it was writing.
var scratchKey = regexp.MustCompile(`^` + probePrefix + `[A-Z2-7]+(\.[0-9a-f]+\.tmp)?$|-` + anyRendition + `\.[0-9a-f]+\.tmp$`)
