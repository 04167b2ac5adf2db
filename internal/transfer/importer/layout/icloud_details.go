package layout

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/transfer/importer/table"
)

// details is what the lists of an iCloud export say of its files.
type details struct {
	rows, strays map[fileName]detail
	// others has the photos of a shared library that someone else added.
	others     map[fileName]bool
	unreadable map[place]bool
	listed     int
}

// fileName has its name folded.
type fileName struct {
	folder place
	name   string
}

// detail is what the rows of Photo Details.csv say of one name.
type detail struct {
	rows     int
	at       time.Time
	omitted  Skip
	withheld error
}

// merged is for namesakes. If their dates differ, each picture's own is used.
func (d detail) merged(other detail) detail {
	if d.rows == 0 {
		return other
	}
	if !d.at.Equal(other.at) {
		d.at = time.Time{}
	}
	return detail{d.rows + other.rows, d.at, cmp.Or(d.omitted, other.omitted), cmp.Or(d.withheld, other.withheld)}
}

var errDetailsForm = errors.New("it lacks one of the columns imgName, hidden and deleted")

func (d *details) read(file *File) error {
	text, err := file.Read(maxListBytes)
	if err != nil {
		return err
	}
	if countAny(text, table.Separators) > maxListValues {
		return errLongList
	}
	list, _ := table.Find(string(text), "imgname") // Without a header it has no columns.
	name, created, mine := list.Column("imgname"), list.Column("originalcreationdate"), list.Column("contributedbyme")
	hidden, deleted := list.Column("hidden"), list.Column("deleted")
	isLibraryList := strings.HasPrefix(nameOf(file).name, "shared")
	if !isLibraryList && min(name, hidden, deleted) < 0 {
		return errDetailsForm
	}
	for row, err := range list.Rows() {
		if err != nil {
			return err
		}
		if d.listed++; d.listed > maxListed {
			return errLongList
		}
		key := fileName{file.folder(), fold(row.Cell(name))}
		if isMine, isKnown := yesOrNo[strings.ToLower(row.Cell(mine))]; isKnown && !isMine {
			d.others[key] = true
		}
		if isLibraryList {
			continue
		}
		one := detail{rows: 1, at: parseICloudDate(row.Cell(created)), withheld: withheldBy(row, hidden, deleted)}
		if one.at.IsZero() && row.Cell(created) != "" {
			one.omitted = skipBadDate
		}
		d.rows[key] = d.rows[key].merged(one)
	}
	return nil
}

func countAny(text []byte, chars string) (count int) {
	for _, b := range text {
		if strings.IndexByte(chars, b) >= 0 {
			count++
		}
	}
	return count
}

var yesOrNo = map[string]bool{"yes": true, "true": true, "1": true, "no": false, "false": false, "0": false}

func withheldBy(row table.Row, hidden, deleted int) error {
	isHidden, knowsHidden := yesOrNo[strings.ToLower(row.Cell(hidden))]
	isDeleted, knowsDeleted := yesOrNo[strings.ToLower(row.Cell(deleted))]
	switch {
	case isDeleted:
		return skipRecentlyDeleted
	case isHidden:
		return skipHidden
	case !knowsHidden || !knowsDeleted:
		return fmt.Errorf("line %d of its Photo Details.csv must say yes or no under hidden and deleted", row.Line)
	}
	return nil
}

// parseICloudDate reads "Saturday June 4,2022 12:11 PM GMT", and the spellings
// that leave no doubt about the day. It returns zero for any other.
func parseICloudDate(text string) time.Time {
	words := strings.Fields(strings.ReplaceAll(strings.ToUpper(text), ",", " "))
	if len(words) > 1 && strings.HasSuffix(words[0], "DAY") {
		words = words[1:]
	}
	text = strings.TrimSuffix(strings.TrimSuffix(strings.Join(words, " "), " GMT"), " UTC")
	for _, layout := range []string{"January 2 2006 15:04 PM", "January 2 2006 15:04", time.RFC3339, time.DateTime, "2006-01-02 15:04"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at
		}
	}
	return time.Time{}
}
