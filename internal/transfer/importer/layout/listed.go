package layout

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// archiveFile is a file of an archive that lists its posts.
type archiveFile struct {
	*File
	// uri is the path from the archive's top.
	uri string
}

// underTops returns the files that lie in an archive. topOf gives the folder
// that is an archive's top, for a file which shows that there is one.
func underTops(files []*File, topOf func(*File) (top string, found bool)) (within []archiveFile, rest []*File) {
	tops := map[place]bool{}
	for _, file := range files {
		if top, found := topOf(file); found {
			tops[place{file.Source, top}] = true
		}
	}
	for _, file := range files {
		top := file.Path
		for top != "" && !tops[place{file.Source, top}] {
			top, _ = path.Split(strings.TrimSuffix(top, "/"))
		}
		if tops[place{file.Source, top}] {
			within = append(within, archiveFile{file, file.Path[len(top):]})
		} else {
			rest = append(rest, file)
		}
	}
	return within, rest
}

// listedPost is a post as its archive's list has it.
type listedPost struct {
	list *File
	uris []string
	// alts is empty, or has one for each of the uris.
	alts       []string
	caption    string
	at         time.Time
	visibility blog.Visibility
	cover      blog.Cover
}

const skipMissingVideo Skip = "a video that its archive lacks"

// entries fails a post that lacks a picture, since it could not be completed later.
func (p listedPost) entries(byURI map[string]*File, advice string) (entries []Entry) {
	var pictures []int
	var omitted Skip
	for i, uri := range p.uris {
		switch {
		case byURI[uri] == nil && IsVideo(uri):
			omitted = skipMissingVideo
		case byURI[uri] == nil:
			return []Entry{{Files: []*File{p.list}, Err: fmt.Errorf("a post's picture %.200q is missing; %s", uri, advice)}}
		default:
			pictures = append(pictures, i)
		}
	}
	for carousel := range slices.Chunk(pictures, blog.MaxImages) {
		entry := Entry{Caption: p.caption, At: p.at, Visibility: p.visibility, Cover: p.cover, Omitted: omitted}
		for _, i := range carousel {
			entry.Files = append(entry.Files, byURI[p.uris[i]])
			if p.alts != nil {
				entry.Alts = append(entry.Alts, p.alts[i])
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// withheldCarousels returns the posts of several pictures that it would have been.
func (p listedPost) withheldCarousels(byURI map[string]*File, why Skip) (entries []Entry) {
	for _, entry := range p.entries(byURI, "") {
		if len(entry.Files) > 1 {
			entries = append(entries, Entry{Files: entry.Files, Err: why})
		}
	}
	return entries
}

func cleanURI(uri string) string { return strings.TrimPrefix(path.Clean(uri), "/") }
