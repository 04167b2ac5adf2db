package layout

import (
	"fmt"
	"path"
	"regexp"
)

const (
	skipHidden          Skip = "hidden"
	skipRecentlyDeleted Skip = "recently deleted"
	skipSharedAlbum     Skip = "in a shared album, and may be someone else's"
	skipNoRow           Skip = "no Photo Details.csv lists it, so it may be hidden; import all the parts together, or name its file as a source"
	skipBadDetails      Skip = "a list in its folder cannot be read, and may say that it is hidden"
	skipBadDate         Skip = "its date in Photo Details.csv, which cannot be read"
)

var (
	// icloudPart matches "iCloud Photos Part 1 of 3" and "iCloud Fotos Teil 1 von 3".
	icloudPart    = regexp.MustCompile(`(?i)icloud[^/\d]*\pL ?\d{1,3} ?\pL{1,4} ?\d{1,3}(?:[^/\d][^/]*)?/`)
	deletedFolder = regexp.MustCompile(`(?i)(?:^|/)Recently Deleted/`)
	sharedFolder  = regexp.MustCompile(`(?i)(?:^|/)iCloud Shared Albums[^/]*/`)
	// detailsName also knows a list that a spreadsheet saved in its own format.
	detailsName = regexp.MustCompile(`(?i)(?:^|/)(?:Photo|Shared Library)[ _]?Details[^/]*\.(?:csv|tsv|txt|xlsx?|ods|numbers)$`)
	// clashNumber is added to the second file of a name, which the details may list without it.
	clashNumber = regexp.MustCompile(`(?:-\d{1,2}| ?\(\d+\))$`)
)

// icloud is the parts of an export of iCloud Photos. Only what its details list as visible is published.
type icloud []*File

func findICloud(files []*File) (export icloud, rest []*File) {
	hasDetails := map[place]bool{}
	for _, file := range files {
		if detailsName.MatchString(file.Path) {
			hasDetails[file.folder()] = true
		}
	}
	for _, file := range files {
		if hasDetails[file.folder()] || icloudPart.MatchString(file.Path) || deletedFolder.MatchString(file.Path) || sharedFolder.MatchString(file.Path) {
			export = append(export, file)
		} else {
			rest = append(rest, file)
		}
	}
	return export, rest
}

func (e icloud) entries() (entries []Entry) {
	d := details{rows: map[fileName]detail{}, others: map[fileName]bool{}, unreadable: map[place]bool{}}
	var photos []*File
	for _, file := range e {
		isDetails, isCSV := detailsName.MatchString(file.Path), HasExtension(file.Path, ".csv")
		switch {
		case isDetails && isCSV:
			if err := d.read(file); err != nil {
				d.unreadable[file.folder()] = true
				entries = append(entries, leftOut(file, fmt.Errorf("this list of an iCloud export cannot be read, so nothing is posted from its folder: %w", err)))
			}
		case !isDetails && !isCSV && !isRecord(file.Path):
			photos = append(photos, file)
		}
	}
	d.findStrays(photos)
	for _, file := range photos {
		entries = append(entries, d.entry(file))
	}
	return entries
}

func nameOf(file *File) fileName { return fileName{file.folder(), fold(path.Base(file.Path))} }

// anyPart names the same file of any part.
func (n fileName) anyPart() fileName {
	return fileName{place{path: path.Base(n.folder.path)}, n.name}
}

// findStrays finds the rows whose picture is not beside them. Only those can
// be about a picture in another part, since a camera's names repeat.
func (d *details) findStrays(photos []*File) {
	present := map[fileName]bool{}
	for _, file := range photos {
		present[nameOf(file)] = true
	}
	d.strays = map[fileName]detail{}
	for name, row := range d.rows {
		if !present[name] {
			d.strays[name.anyPart()] = d.strays[name.anyPart()].merged(row)
		}
	}
}

// detailOf returns what the rows that may be about a file say.
func (d *details) detailOf(file *File) detail {
	name := nameOf(file)
	if own := d.rows[name]; own.rows > 0 {
		return own
	}
	unnumbered := fileName{name.folder, clashNumber.ReplaceAllString(withoutExtension(name.name), "") + path.Ext(name.name)}
	if shared := d.rows[unnumbered]; shared.rows > 1 {
		return shared
	}
	return d.strays[name.anyPart()]
}

func (d *details) entry(file *File) Entry {
	switch {
	case deletedFolder.MatchString(file.Path):
		return leftOut(file, skipRecentlyDeleted)
	case sharedFolder.MatchString(file.Path):
		return leftOut(file, skipSharedAlbum)
	case d.others[nameOf(file)]:
		return leftOut(file, skipPartners)
	case d.unreadable[file.folder()]:
		return leftOut(file, skipBadDetails)
	}
	known := d.detailOf(file)
	switch {
	case known.rows == 0:
		return leftOut(file, skipNoRow)
	case known.withheld != nil:
		return leftOut(file, known.withheld)
	}
	return Entry{Files: []*File{file}, At: known.at, Omitted: known.omitted}
}
