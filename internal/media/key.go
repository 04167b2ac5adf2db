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
	var folders strings.Builder
	for part := range slices.Chunk([]byte(post.Author), loginBytesPerFolder) {
		fmt.Fprintf(&folders, "%x/", part)
	}
	return fmt.Sprintf("%s%s-%d-%s", folders.String(), post.ID, file.Position, file.Rendition)
}

var fileKey = regexp.MustCompile(`^([0-9a-f/]+)/([0-9a-f-]{36})-(\d{1,3})-(full|thumbnail|original)$`)

// parseKey is the reverse of keyOf. The post has only its author and id.
func parseKey(key string) (post blog.Post, file blog.FileID, ok bool) {
	parts := fileKey.FindStringSubmatch(key)
	if parts == nil {
		return post, file, false
	}
	login, loginErr := hex.DecodeString(strings.ReplaceAll(parts[1], "/", ""))
	id, idErr := blog.ParsePostID(parts[2])
	position, _ := strconv.Atoi(parts[3]) // The pattern took only digits.
	post = blog.Post{Author: blog.Login(login), ID: id}
	file = blog.FileID{Position: position, Rendition: blog.Rendition(parts[4])}
	return post, file, loginErr == nil && idErr == nil && keyOf(&post, file) == key
}

const probePrefix = "probe-"

// scratchKey matches what a killed process leaves of a probe, or of a file that it was writing.
var scratchKey = regexp.MustCompile(`^` + probePrefix + `[A-Z2-7]+(\.[0-9a-f]+\.tmp)?$|-(full|thumbnail|original)\.[0-9a-f]+\.tmp$`)
