package layout

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
)

const (
	skipReplaced Skip = "replaced by its edit"
	skipRepeated Skip = "repeated in an album"
	skipUnknown  Skip = "in a folder that is neither a year nor an album, and may be private; name the folder as a source to import it"
)

const doubtNoSidecar Doubt = "from a Takeout, without its sidecar; if that is in another part, import all the parts together"

// ownFolders are those that Google keeps for itself. No list of their names is complete.
var ownFolders = map[Skip]*regexp.Regexp{
	skipTrashed: regexp.MustCompile(`^(trash|bin|papierkorb|corbeille|papelera|cestino|lixeira|lixo|prullenbak|kosz|корзина|ゴミ箱)$`),
	skipShelved: regexp.MustCompile(`^(archives?|archiv|archivo|archivio|arquivo|archief|archiwum|архив|アーカイブ)$`),
	skipLocked:  regexp.MustCompile(`^(locked folder|gesperrter ordner|dossier verrouillé|carpeta (privada|bloqueada)|cartella (bloccata|protetta)|pasta (trancada|bloqueada))$`),
}

var yearName = regexp.MustCompile(`(^|\D)(18|19|20|25)\d\d(\D|$)`) // Thai years are in the 2500s.

// knownYearName is a year in one of the languages whose locked folder is known.
var knownYearName = regexp.MustCompile(`^((photos (from|de)|fotos (von|del?)|foto d[ae]l) )?\d{4}$`)

// photo is one file of a folder. An album repeats it, under the same title and time.
type photo struct {
	*File
	name    string
	folder  *folder
	sidecar *sidecar
	// motion is the clip of a Live Photo.
	motion *File
	// original is the photo that this one was made from, and isEdit says that it takes its place.
	original *photo
	isEdit   bool
	// hasUnknownSuffix is set when only its name suggests that it was made from the original.
	hasUnknownSuffix bool
	// albums has the titles of those that it is in.
	albums []string
	// verdict is why it is not posted.
	verdict error
}

// first follows the originals back to the camera's.
func (p *photo) first() *photo {
	for p.original != nil {
		p = p.original
	}
	return p
}

func (p *photo) entries() []Entry {
	if p.verdict != nil && p.motion != nil {
		return []Entry{leftOut(p.File, p.verdict), leftOut(p.motion, p.verdict)}
	}
	if p.verdict != nil {
		return []Entry{leftOut(p.File, p.verdict)}
	}
	entry := Entry{Files: []*File{p.File}, Motion: p.motion, Albums: p.albums}
	if p.sidecar != nil {
		entry.Caption, entry.At = p.sidecar.caption, p.sidecar.at
	}
	if p.sidecar == nil || p.hasUnknownSuffix {
		entry.Doubt = doubtNoSidecar
	}
	return []Entry{entry}
}

// identity is the same for a photo's copies, its edits and their sidecars.
type identity struct {
	title string
	at    int64
}

func (s *sidecar) identity() identity { return identity{s.title, s.at.Unix()} }

// likeness is the same for the copies of a file, even if one has no sidecar.
type likeness struct {
	name string
	size int64
}

func (p *photo) likeness() likeness { return likeness{p.name, p.Size} }

// judge gives a verdict to each photo that is not to be posted.
func (t *takeout) judge(photos []*photo) {
	borrowSidecars(photos)
	t.withholdPrivate(photos)
	t.withholdUnknownFolders()
	guessEdits(photos)
	keepOneOfEach(photos)
	fileInAlbums(photos)
}

// borrowSidecars serves a photo whose sidecar lies only beside a copy of it.
func borrowSidecars(photos []*photo) {
	lenders := map[likeness]*sidecar{}
	for _, p := range photos {
		if p.sidecar != nil && (lenders[p.likeness()] == nil || p.sidecar.withheld != nil) {
			lenders[p.likeness()] = p.sidecar
		}
	}
	for _, p := range photos {
		// Without sizes a name is too little to date a photo by, and enough to withhold it.
		if lender := lenders[p.likeness()]; p.sidecar == nil && lender != nil && (p.Size > 0 || lender.withheld != nil) {
			p.sidecar = lender
		}
	}
	for _, p := range photos {
		p.sidecar = cmp.Or(p.sidecar, p.first().sidecar)
	}
}

func (f *folder) withheld() error {
	for reason, names := range ownFolders {
		if names.MatchString(f.name) {
			return reason
		}
	}
	return nil
}

// withholdPrivate leaves out, from every folder, what any folder or sidecar marks as private.
func (t *takeout) withholdPrivate(photos []*photo) {
	byIdentity, byLikeness := map[identity]error{}, map[likeness]error{}
	for _, f := range t.folders {
		ofFolder := f.withheld()
		for _, p := range f.photos {
			p.verdict = ofFolder
		}
		// Somebody's album named "Archive" says nothing of the copies elsewhere.
		if f.isAlbum {
			ofFolder = nil
		}
		for _, s := range f.sidecars {
			if reason := cmp.Or(s.withheld, ofFolder); reason != nil && s.title != "" {
				byIdentity[s.identity()] = reason
			}
		}
		for _, p := range f.photos {
			switch {
			case ofFolder == nil:
			case p.sidecar == nil:
				byLikeness[p.likeness()] = ofFolder
			default:
				byIdentity[p.sidecar.identity()] = ofFolder
			}
		}
	}
	for _, p := range photos {
		if p.sidecar != nil {
			p.verdict = cmp.Or(p.sidecar.withheld, p.verdict, byIdentity[p.sidecar.identity()])
		}
		p.verdict = cmp.Or(p.verdict, byLikeness[p.likeness()], byLikeness[p.first().likeness()])
	}
}

// withholdUnknownFolders leaves out what may be private, though nothing at hand says so.
func (t *takeout) withholdUnknownFolders() {
	var hasYears, hasAlbums, isKnownLanguage bool
	for _, f := range t.folders {
		isYear := yearName.MatchString(f.name)
		hasYears, hasAlbums = hasYears || isYear, hasAlbums || f.isAlbum && !isYear && f.name != "."
		isKnownLanguage = isKnownLanguage || knownYearName.MatchString(f.name)
	}
	// Where albums have no file of their own, a folder without one is suspect only in an unknown language.
	suspectsFolders := hasYears && (hasAlbums || t.isInTakeout && !isKnownLanguage)
	for _, f := range t.folders {
		// Such is the locked folder in a language that is not known.
		isUnknown := suspectsFolders && !f.isAlbum && !yearName.MatchString(f.name)
		for _, p := range f.photos {
			if isUnknown && p.verdict == nil {
				p.verdict = skipUnknown
			}
		}
	}
}

// guessEdits serves an archive whose word for an edit is not known. An
// original may show what its edit cropped away, so it must not be posted too.
func guessEdits(photos []*photo) {
	if slices.ContainsFunc(photos, func(p *photo) bool { return p.isEdit }) {
		return
	}
	for _, p := range photos {
		p.isEdit = p.hasUnknownSuffix
	}
}

// keepOneOfEach prefers an edit to its original, and otherwise the first copy.
func keepOneOfEach(photos []*photo) {
	type copyKey struct {
		identity
		size int64
	}
	keyOf := func(p *photo) (copyKey, bool) {
		if p.sidecar == nil || p.sidecar.at.IsZero() {
			return copyKey{}, false
		}
		return copyKey{p.sidecar.identity(), p.Size}, true
	}
	edited, first := map[copyKey]bool{}, map[copyKey]*photo{}
	for _, p := range photos {
		if p.isEdit && p.verdict == nil {
			p.original.verdict = cmp.Or[error](p.original.verdict, skipReplaced)
			if key, known := keyOf(p.original); known {
				edited[key] = true
			}
		}
	}
	for _, p := range photos {
		switch key, known := keyOf(p); {
		case !known || p.verdict != nil:
		case edited[key] && p.original == nil:
			p.verdict = skipReplaced
		case first[key] == nil:
			first[key] = p
		// Within one folder they are two photos, or else their bytes will tell.
		case first[key].folder != p.folder:
			p.verdict, first[key].motion = skipRepeated, cmp.Or(first[key].motion, p.motion)
			first[key].sidecar.caption = cmp.Or(first[key].sidecar.caption, p.sidecar.caption)
		}
	}
	for _, p := range photos {
		if key, _ := keyOf(p); errors.Is(p.verdict, skipUnknown) && first[key] != nil {
			p.verdict = skipRepeated
		}
	}
}
