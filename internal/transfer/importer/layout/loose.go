package layout

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/img2web/img2web/internal/transfer/importer/taken"
)

// looseEntries makes a post of each file, dated by any XMP sidecar. Programs
// name that with the picture's extension or without it.
func looseEntries(files []*File) (entries []Entry) {
	type xmpFile struct {
		date func() time.Time
		used bool
	}
	sidecars := map[place]*xmpFile{}
	for _, file := range files {
		if HasExtension(file.Path, ".xmp") {
			sidecars[place{file.Source, fold(withoutExtension(file.Path))}] = &xmpFile{date: sync.OnceValue(func() time.Time {
				text, _ := file.Read(taken.MaxXMPBytes) // The picture has other dates.
				return taken.InXMP(text)
			})}
		}
	}
	isExport := findUnknownExports(files)
	for _, file := range files {
		if HasExtension(file.Path, ".xmp") {
			continue
		}
		entry, name := Entry{Files: []*File{file}}, fold(file.Path)
		if isExport[file.Source] {
			entry.Doubt = doubtUnknownLayout
		}
		if sidecar := cmp.Or(sidecars[place{file.Source, name}], sidecars[place{file.Source, withoutExtension(name)}]); sidecar != nil {
			entry.Hint, sidecar.used = sidecar.date(), true
		}
		entries = append(entries, entry)
	}
	for _, file := range files {
		if HasExtension(file.Path, ".xmp") && !sidecars[place{file.Source, fold(withoutExtension(file.Path))}].used {
			entries = append(entries, leftOut(file, skipLoneSidecar))
		}
	}
	return entries
}

const skipLoneSidecar Skip = "a sidecar without its picture"

// fold makes equal the names that differ in case, or in how a file system spells accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
