package backup

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"regexp"
)

// A line is its checksum, the mark, 1 or 2 for the copy, and the record, with a space between each.
const (
	lineSumBytes = 8
	markBytes    = 16
	markAt       = lineSumBytes + 1
	copyAt       = markAt + markBytes + 1
	recordAt     = copyAt + 2

	firstCopy, secondCopy = '1', '2'
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// markOf returns what a reader looks for to find the next line after damage. No user knows it, so no
// upload can pass for a record. It is the same in all a site's backups, which keeps them alike for tools that store only what differs.
func markOf(siteSecret string) []byte {
	sum := sha256.Sum256([]byte("backup " + siteSecret))
	return fmt.Appendf(nil, "%x", sum[:markBytes/2])
}

func encodeLine(mark []byte, which byte, record []byte) []byte {
	rest := fmt.Appendf(nil, "%s %c %s\n", mark, which, record)
	return fmt.Appendf(nil, "%08x %s", crc32.Checksum(rest, castagnoli), rest)
}

var errBadLine = errors.New("its checksum does not match")

// decodeLine is the reverse of encodeLine.
func decodeLine(mark, line []byte) (which byte, record []byte, _ error) {
	if len(line) <= recordAt {
		return 0, nil, errBadLine
	}
	which, record = line[copyAt], line[recordAt:len(line)-1]
	if !bytes.Equal(line, encodeLine(mark, which, record)) {
		return 0, nil, errBadLine
	}
	return which, record, nil
}

var siteLine = regexp.MustCompile(`[0-9a-f]{8} [0-9a-f]{16} [12] \{"site":.*\n`)

// findSite returns the first sound line in some bytes that names the site, and its mark.
func findSite(data []byte) (mark, record []byte) {
	for _, line := range siteLine.FindAll(data, -1) {
		mark = line[markAt:][:markBytes]
		if _, record, err := decodeLine(mark, line); err == nil {
			return mark, record
		}
	}
	return nil, nil
}
