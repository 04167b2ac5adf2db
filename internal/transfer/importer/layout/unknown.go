package layout

import (
	"path"
	"regexp"
	"strings"
)

const doubtUnknownLayout Doubt = "from what looks like a service's export, in a layout that is not known"

// manyRecords are more than stray into a folder of pictures.
const manyRecords = 3

var (
	// accountData is in the paths of what services export beside pictures.
	accountData = regexp.MustCompile(`(^|[^a-z])(account|profile|user|settings|messages?|inbox|chats?|conversations?|dms?|contacts|friends|followers?|following|` +
		`posts|tweets?|statuses|stories|memories|likes|comments|activity|history|manifest|export|result|trash|deleted|private)([^a-z]|$)`)
	// privateFolder means something only if there is a record too.
	privateFolder = regexp.MustCompile(`(^|/)(messages?|inbox|chats?|dms?|direct|trash|deleted|private|hidden|drafts)/`)
	// exportSigns need no record beside them, as in the later parts of an export.
	exportSigns = regexp.MustCompile(`(^|/)(your_\w+_activity/|direct_messages\w*/|tweets?_media/|chat_media/|_chat\.txt$|[^/]*whatsapp[^/]*\.txt$)`)
)

// findUnknownExports returns the sources whose loose files look like a service's export. Such
// an export keeps pictures from messages or the trash among the rest, and only its records tell which.
func findUnknownExports(files []*File) map[int]bool {
	isExport, hasPrivateFolder, records := map[int]bool{}, map[int]bool{}, map[int]int{}
	for _, file := range files {
		source, name := file.Source, fold(file.Path)
		// The path begins with the source's own name, which its owner chose.
		_, within, _ := strings.Cut(name, "/")
		isRecord := HasExtension(name, ".json", ".jsonl", ".html", ".htm", ".js")
		if isRecord {
			records[source]++
		}
		if privateFolder.MatchString(within) {
			hasPrivateFolder[source] = true
		}
		isAccountData := isRecord && accountData.MatchString(within) || HasExtension(name, ".csv", ".xml") && accountData.MatchString(path.Base(name))
		if isAccountData || exportSigns.MatchString(name) || records[source] >= manyRecords || records[source] > 0 && hasPrivateFolder[source] {
			isExport[source] = true
		}
	}
	// An export's other parts may have nothing but pictures.
	for _, file := range files {
		sourceName, _, _ := strings.Cut(file.Path, "/")
		if len(isExport) > 0 && (hasPrivateFolder[file.Source] || HasExtension(sourceName, ".zip", ".tgz", ".gz", ".tar")) {
			isExport[file.Source] = true
		}
	}
	return isExport
}
