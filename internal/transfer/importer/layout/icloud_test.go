package layout

import "testing"

func TestARowOfICloudsDetailsServesOnlyItsOwnPicture(t *testing.T) {
	const (
		header   = "imgName,hidden,deleted,originalCreationDate\n"
		date     = `,"Thursday January 1,1970 12:01 AM GMT"` + "\n"
		one, two = "iCloud Fotos Teil 1 von 2/", "iCloud Fotos Teil 2 von 2/"
	)
	tree{
		one + "Photos/Photo Details.csv": header + "a.jpg,no,no" + date + "b.jpg,no,no" + date + "c.jpg,no,no" + date + "d.jpg,no,no" + date +
			"e.jpg,no,no" + date + "f.jpg,no,no" + date,
		one + "Photos/Photo Details-1.csv":        header + "c.jpg,yes,no,\nd.jpg,no,no,\n",
		one + "Photos/Shared Library Details.csv": "imgName,contributedByMe\na.jpg,yes\ne.jpg,no\n",
		one + "Photos/a.jpg":                      "", two + "Photos/a.jpg": "", two + "Photos/b.jpg": "", one + "Photos/e.jpg": "",
		one + "Photos/c.jpg": "", one + "Photos/c-1.jpg": "", one + "Photos/d.jpg": "", one + "Photos/d-1.jpg": "",
		one + "Zuletzt gelöscht/f.jpg": "", "iCloud Shared Albums/My Albums/Family/g.jpg": "", "iCloud backup 2019-07/h.jpg": "",
	}.want(t, "Downloads/", map[string]any{
		one + "Photos/a.jpg": "@60", two + "Photos/a.jpg": skipNoRow, two + "Photos/b.jpg": "@60", one + "Photos/e.jpg": skipPartners,
		one + "Photos/c.jpg": skipHidden, one + "Photos/c-1.jpg": skipHidden, one + "Photos/d.jpg": "@0", one + "Photos/d-1.jpg": "@0",
		one + "Zuletzt gelöscht/f.jpg": skipNoRow, "iCloud Shared Albums/My Albums/Family/g.jpg": skipSharedAlbum, "iCloud backup 2019-07/h.jpg": "@0",
	})
}

func TestAnICloudDateThatIsAmbiguousIsNotGuessed(t *testing.T) {
	entries := Arrange(tree{"c/Photo Details.csv": "imgName,hidden,deleted,originalCreationDate\na.jpg,no,no,04/06/2022 12:11", "c/a.jpg": ""}.files())
	if len(entries) != 1 || !entries[0].At.IsZero() || entries[0].Omitted != skipBadDate {
		t.Errorf("got %+v", entries)
	}
}
