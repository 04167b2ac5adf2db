package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

const (
	detailsHeader = "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount,importDate\n"
	details       = detailsHeader +
		`a.PNG,AQ,yes,no,no,"Saturday June 4,2022 12:11 AM GMT",1,"Monday June 6,2022 8:00 AM GMT"` + "\n" +
		`b.PNG,Ag,no,yes,no,"Sunday June 5,2022 1:00 PM GMT",1,"Monday June 6,2022 8:00 AM GMT"` + "\n" +
		`c.PNG,Aw,no,no,yes,"Sunday June 5,2022 2:00 PM GMT",1,"Monday June 6,2022 8:00 AM GMT"` + "\n"
)

func TestAnICloudExportKeepsWhatIsHiddenOrDeleted(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		const one, two = "iCloud Photos Part 1 of 2/", "iCloud Photos Part 2 of 2/"
		l := newLibrary(t)
		summary := l.importAs("ada", pack(tree{
			one + "Photos/Photo Details.csv": []byte(details), one + "Albums/Trip.csv": []byte("Images\na.PNG\n"),
			one + "Photos/a.PNG": picture(1), one + "Photos/b.PNG": picture(2), one + "Photos/c.PNG": picture(3),
			one + "Recently Deleted/d.PNG": picture(4), one + "Photos/e.PNG": picture(5),
		}), pack(tree{
			// A camera's counter repeats, so this b.PNG is another photo.
			two + "Photos/Photo Details-1.csv": []byte(detailsHeader + `b.PNG,BA,no,no,no,"Friday October 06,2023 9:05 PM GMT",0,` + "\n"),
			two + "Photos/b.PNG":               picture(6),
		}))
		same(t, "posts", l.postsOf("ada"), []shown{
			{At: time.Date(2023, 10, 6, 21, 5, 0, 0, time.UTC), Alts: []string{""}, Pictures: []string{string(picture(6))}},
			{At: time.Date(2022, 6, 4, 0, 11, 0, 0, time.UTC), Alts: []string{""}, Pictures: []string{string(picture(1))}},
		})
		same(t, "failed", summary.Failed, nil)
		same(t, "skipped", reasons(summary.Skipped), map[string]string{
			"b.PNG": "hidden", "c.PNG": "recently deleted", "d.PNG": "recently deleted",
			"e.PNG": "no Photo Details.csv lists it, so it may be hidden; import all the parts together, or name its file as a source",
		})
	})
}

func TestICloudsDetailsAsSpreadsheetsSaveThem(t *testing.T) {
	l, users := newLibrary(t), 0
	separatedBy := func(separator string) string {
		return strings.NewReplacer(",2022", ",2022", ",", separator, `"`, "").Replace(details)
	}
	for name, text := range map[string]string{
		"BOM, CRLF":      "\ufeff" + strings.ReplaceAll(details, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(details, "\n", "\r"),
		"semicolons":     "sep=;\n" + separatedBy(";"),
		"tabs":           separatedBy("\t"),
		"a title":        "Photo Details,,,\n\n" + strings.ReplaceAll(details, "\n", "\n,,,\n"),
		"upper case":     strings.ToUpper(details),
		"true and false": strings.NewReplacer("yes", " TRUE ", "no", "FALSE").Replace(details),
		"other columns":  "Deleted,Img Name,Original Creation Date,Hidden\nno,a.png,2022-06-04 00:11:00,no\nno,b.png,,yes\nyes,c.png,,no",
	} {
		users++
		login := l.SignUp(fmt.Sprint("user", users)).Login
		matched, err := filepath.Glob(filepath.Join(tree{
			"Photo Details.csv": []byte(text), "a.PNG": picture(1), "b.PNG": picture(2), "c.PNG": picture(3),
		}.folder(t), "*"))
		testenv.Check(t, err)
		summary := l.importAs(blog.Login(login), matched...)
		same(t, name, reasons(summary.Skipped), map[string]string{"b.PNG": "hidden", "c.PNG": "recently deleted"})
		same(t, name, l.postsOf(login)[0].At, time.Date(2022, 6, 4, 0, 11, 0, 0, time.UTC))
	}
}

func TestICloudsDetailsThatAreInDoubtPublishNothing(t *testing.T) {
	l := newLibrary(t)
	for name, text := range map[string]string{
		"empty":            "",
		"no hidden column": "imgName,deleted\na.PNG,no\n",
		"another language": "imgName,hidden,deleted\na.PNG,WAHR,FALSCH\n",
		"a short row":      detailsHeader + "a.PNG,AQ,no",
		"an open quote":    detailsHeader + `a.PNG,AQ,no,no,no,"Saturday`,
	} {
		summary := l.importAs("ada", tree{"Photo Details.csv": []byte(text), "a.PNG": picture(1)}.zip(t))
		if summary.Posted != 0 || len(summary.Failed) != 1 {
			t.Errorf("%s:\n%s", name, summary)
		}
	}
	l.wantPictures()
}
