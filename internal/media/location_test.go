package media_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/media"
)

func TestLocationsAsPeopleTypeThem(t *testing.T) {
	t.Chdir("/")
	t.Setenv("HOME", "/home/ada")
	for want, spellings := range map[string][]string{
		"db":                         {"db", " DB\r\n", ""},
		"file:///srv/media":          {"file:///srv/media/", "FILE:///srv//media", "file://localhost/srv/media", "file://./srv/media", "file://srv/media", "/srv/media", "./srv/x/../media"},
		"file:///home/ada/media":     {"file://~/media", "~/media"},
		"file:///my%20photos%20%231": {"file:///my photos #1", "/my photos #1"},
		"file:///100%25":             {"file:///100%", "/100%"},
		"file:///why%3F":             {"/why?"},
		"gs://pictures":              {"gs://pictures/", "GS://pictures?"},
		"s3://pictures/a%20b/%231":   {"s3://pictures/a b/#1/"},
		"s3://pictures/site?endpoint=https://s3.example.org:9000&region=auto": {"s3://pictures/site/?region=auto&endpoint=https%3A%2F%2Fs3.example.org%3A9000"},
	} {
		for _, typed := range append(spellings, want) {
			if got := location(t, typed).String(); got != want {
				t.Errorf("%q means %s, want %s", typed, got, want)
			}
		}
	}
}

func TestBadLocationsAreRefusedWithoutRepeatingASecret(t *testing.T) {
	for typed, want := range map[string]string{
		"database":                           "a media store is db,",
		"s3:/pictures":                       "a media store is db,",
		"https://ada:hunter2@example.org":    "a media store is db,",
		"file://":                            "a folder's path",
		"file:///srv?create_dir=true":        "no parameters",
		"s3://":                              "s3://BUCKET/PREFIX",
		"s3://pictures/100%":                 "%25",
		"s3://localhost:9000/pictures":       "?endpoint=URL",
		"s3://pictures?prefix=site/":         "after the bucket's name",
		"s3://pictures?region=a;fips=true":   "semicolon",
		"s3://ada:hunter2@pictures":          "no credentials",
		"s3://ada:hunter2/x@pictures":        "no credentials",
		"s3://ada:/hunter2@pictures":         "no credentials",
		"s3://pictures?secretKey=hunter2":    "no credentials",
		"s3://b?endpoint=http://a:hunter2@c": "no credentials",
	} {
		_, err := media.ParseLocation(typed)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no secret", typed, err, want)
		}
	}
}

func TestOpenBucketCreatesNoFolder(t *testing.T) {
	for _, url := range []string{"db", "file://" + filepath.Join(t.TempDir(), "absent")} {
		if _, err := media.OpenBucket(t.Context(), url); err == nil {
			t.Errorf("%s was opened", url)
		}
	}
}

// FuzzLocation holds that what a post records leads back to the same store.
func FuzzLocation(f *testing.F) {
	for _, seed := range []string{"db", "file://./a b%", "s3://b/p%2Fq?endpoint=http://h:1&x=%253A", "gs://b/#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if parsed, err := media.ParseLocation(typed); err == nil && location(t, parsed.String()) != parsed {
			t.Errorf("%q is recorded as %s, which means another store", typed, parsed)
		}
	})
}
