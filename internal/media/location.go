package media

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// Location names a media store. The zero value is the database.
type Location struct {
	// scheme is file, s3 or gs.
	scheme string
	// path is a folder's absolute path, or a prefix within the bucket without slashes at its ends.
	path          string
	bucket, query string
}

// ownStore takes the files of a site whose store is the database, unless they share their post's write. Nobody types it.
var ownStore = Location{scheme: blog.InOwnStore}

// ParseLocation reads db, a folder's path or URL, or a bucket's URL, as someone typed it.
func ParseLocation(typed string) (Location, error) {
	typed = strings.TrimSpace(typed)
	scheme, rest, isURL := strings.Cut(typed, "://")
	switch scheme = strings.ToLower(scheme); {
	case !isURL && (scheme == "" || scheme == blog.InDatabase):
		return Location{}, nil
	case !isURL && (filepath.IsAbs(typed) || typed[0] == '.' || typed[0] == '~'):
		return folderAt(typed)
	case isURL && scheme == "file":
		return parseFolderURL(rest)
	case isURL && (scheme == "s3" || scheme == "gs"):
		return parseBucketURL(scheme, rest)
	}
	return Location{}, errors.New("a media store is db, file:///FOLDER, s3://BUCKET/PREFIX or gs://BUCKET/PREFIX")
}

// parseFolderURL takes what a URL would call the host for the start of a relative path.
func parseFolderURL(rest string) (Location, error) {
	if rest == "" || strings.Contains(rest, "?") {
		return Location{}, errors.New("file:// takes a folder's path and no parameters; write a ? in its name as %3F")
	}
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	if path, found := strings.CutPrefix(rest, "localhost/"); found {
		rest = "/" + path
	}
	// On Windows the drive follows a slash.
	if path := strings.TrimPrefix(rest, "/"); filepath.VolumeName(path) != "" {
		rest = path
	}
	return folderAt(rest)
}

func folderAt(path string) (Location, error) {
	// A shell leaves the ~ of file://~/pictures alone.
	if below, found := strings.CutPrefix(path+"/", "~/"); found {
		home, err := os.UserHomeDir()
		if err != nil {
			return Location{}, err
		}
		path = filepath.Join(home, below)
	}
	path, err := filepath.Abs(path)
	return Location{scheme: "file", path: path}, err
}

var (
	secretParameter = regexp.MustCompile(`(?i)secret|password|credential|access.?key`)
	errSecretInURL  = errors.New("a bucket's URL is stored and shown, so it must hold no credentials; give them in the environment")
)

// parseBucketURL keeps the URL out of its errors, since it may hold a secret.
func parseBucketURL(scheme, rest string) (Location, error) {
	parsed, err := url.Parse(scheme + "://" + strings.ReplaceAll(rest, "#", "%23"))
	if err != nil || parsed.Host == "" {
		return Location{}, fmt.Errorf("a bucket's URL is %s://BUCKET/PREFIX?PARAMETERS, with no credentials, and any %% written as %%25", scheme)
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	if err != nil {
		return Location{}, fmt.Errorf("the bucket's parameters: %w", err)
	}
	// A secret key with a slash in it makes the access key look like a host, with an empty port.
	if parsed.User != nil || strings.Contains(parsed.Host, ":") && strings.Contains(rest, "@") || strings.Contains(query.Get("endpoint"), "@") {
		return Location{}, errSecretInURL
	}
	if strings.Contains(parsed.Host, ":") {
		return Location{}, fmt.Errorf("%s:// is followed by the bucket's name; name a server with ?endpoint=URL", scheme)
	}
	for name := range query {
		if secretParameter.MatchString(name) {
			return Location{}, errSecretInURL
		}
	}
	if query.Has("prefix") || query.Has("key") {
		return Location{}, fmt.Errorf("write a prefix after the bucket's name, as in %s://BUCKET/PREFIX", scheme)
	}
	return Location{scheme: scheme, bucket: parsed.Host, path: strings.Trim(parsed.Path, "/"), query: query.Encode()}, nil
}

// readable undoes escapes that a query does not need.
var readable = strings.NewReplacer("%3A", ":", "%2F", "/")

// String is what a post records. It means the same in any working directory.
func (l Location) String() string {
	if l.isDatabase() {
		return blog.InDatabase
	}
	if l == ownStore {
		return blog.InOwnStore
	}
	written := url.URL{Scheme: l.scheme, Host: l.bucket, RawQuery: readable.Replace(l.query)}
	if l.path != "" {
		written.Path = "/" + strings.TrimPrefix(filepath.ToSlash(l.path), "/")
	}
	return written.String()
}

// prefix starts every key in a bucket.
func (l Location) prefix() string { return strings.TrimPrefix(l.path+"/", "/") }

func (l Location) isDatabase() bool { return l.scheme == "" }

func (l Location) isFolder() bool { return l.scheme == "file" }
