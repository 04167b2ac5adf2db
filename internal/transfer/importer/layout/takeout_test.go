package layout

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

const googlePhotos = "t.zip/Takeout/Google Photos/"

func sidecarOf(title string, seconds int, flags string) string {
	return fmt.Sprintf(`{"title": %q, "photoTakenTime": {"timestamp": "%d"} %s}`, title, seconds, flags)
}

func TestASidecarIsFoundUnderEachOfItsNames(t *testing.T) {
	long, emoji := strings.Repeat("x", 46), strings.Repeat("😀", 23)
	for picture, sidecar := range map[string]string{
		"a.jpg":             "a.jpg.metadata.json",
		"b.jpg":             "b.jpg..json",
		"c.jpg":             "c.json",
		"d(1).jpg":          "d.JPG(1).json",
		"e(1).jpg":          "e(1).jpg.supplemental-metadata.json",
		"2013-12-23(1).jpg": "2013-12-23.supplemental-metadata(1).json",
		"03.03.13 - 1":      "03.03.13 - 1.supplemental-metadata.json",
		"e\u0301te\u0301":   "été.json",
		"f-edited.jpg":      "f.jpg.json",
		long + "_.jpg":      long + ".json",
		long + "y(2).jpg":   long + "(2).json",
		long + "yz.jpg":     long + "yz.jpg.supplemental-metadata.json",
		long[3:] + ".jpg":   long[3:] + ".jp.json",
		emoji + "😛.jpg":     emoji + ".json",
	} {
		tree{picture: "", sidecar: sidecarOf("any", 7, `, "description": "Hi"`)}.want(t, googlePhotos+"Trip/", map[string]any{picture: "Hi@7"})
	}
}

func TestNamesThatDifferLateOrInCaseKeepTheirOwnSidecars(t *testing.T) {
	long := strings.Repeat("x", 46)
	tree{
		long + "a.jpg": "1", long + "(1).json": sidecarOf(long+"apple.jpg", 1, ""),
		long + "b.jpg": "2", long + ".json": sidecarOf(long+"berry.jpg", 2, `, "archived": true`),
		"a.jpg": "3", "a.jpg.json": sidecarOf("a.jpg", 3, ""),
		"A.JPG": "4", "A.JPG.json": sidecarOf("A.JPG", 4, ""),
	}.want(t, googlePhotos+"Trip/", map[string]any{long + "a.jpg": "@1", long + "b.jpg": skipShelved, "a.jpg": "@3", "A.JPG": "@4"})
}

func TestAnEditTakesItsOriginalsPlaceEverywhere(t *testing.T) {
	long := strings.Repeat("x", 43)
	tree{
		"2019/a(1).HEIC": "1", "2019/a-modifie\u0301(1).jpg": "22", "2019/a.HEIC(1).json": sidecarOf("a.HEIC", 1, ""),
		"Trip/a.HEIC": "1", "Trip/a.HEIC.json": sidecarOf("a.HEIC", 1, ""),
		"2019/" + long + ".jpg": "3", "2019/" + long + "-edi.jpg": "44", "2019/" + long + ".jp.json": sidecarOf(long+".jpg", 2, ""),
		"2019/b.jpg": "5", "2019/b-muokattu.jpg": "66", "2019/b.jpg.json": sidecarOf("b.jpg", 3, `, "archived": true`),
	}.want(t, googlePhotos, map[string]any{
		"2019/a(1).HEIC": skipReplaced, "Trip/a.HEIC": skipReplaced, "2019/a-modifie\u0301(1).jpg": "@1",
		"2019/" + long + ".jpg": skipReplaced, "2019/" + long + "-edi.jpg": "@2",
		"2019/b.jpg": skipShelved, "2019/b-muokattu.jpg": skipShelved,
	})
}

func TestWhatIsPrivateInOneFolderIsPrivateInAll(t *testing.T) {
	tree{
		"Trash/a.jpg": "1", "Trash/a.jpg.json": sidecarOf("a.jpg", 1, ""), "Trip/a(1).jpg": "1", "Trip/a.jpg(1).json": sidecarOf("a.jpg", 1, ""),
		"2019/b.jpg": "2", "2019/b.jpg.json": sidecarOf("b.jpg", 2, `, "archived": true`), "Trip/b.jpg": "2", "Trip/b-edited.jpg": "22",
		"Locked Folder/c.jpg": "3", "Trip/c.jpg": "3",
		"2019/a.jpg": "4", "2019/a.jpg.json": sidecarOf("a.jpg", 4, ""),
		"Trip/d.jpg": "5", "Trip/d.jpg.json": sidecarOf("d.jpg", 5, `, "googlePhotosOrigin": {"fromSharedAlbum": {}}`),
		"Trip/e.jpg": "6", "Trip/e.jpg.json": `{"title": "e.jpg", "tras`,
	}.want(t, googlePhotos, map[string]any{
		"Trash/a.jpg": skipTrashed, "Trip/a(1).jpg": skipTrashed, "2019/a.jpg": "@4",
		"2019/b.jpg": skipShelved, "Trip/b.jpg": skipShelved, "Trip/b-edited.jpg": skipShelved,
		"Locked Folder/c.jpg": skipLocked, "Trip/c.jpg": skipLocked,
		"Trip/d.jpg": skipPartners, "Trip/e.jpg": "its sidecar cannot be read",
	})
}

func TestAnUnknownLanguageGivesNothingAway(t *testing.T) {
	const photos = "Google รูปภาพ/"
	files := tree{
		"ปี 2562/a.jpg": "1", "ปี 2562/a.jpg.json": sidecarOf("a.jpg", 1, ""),
		"ทะเล/ข้อมูล.json": `{"title": "ทะเล"}`, "ทะเล/b.jpg": "2", "ทะเล/b.jpg.json": sidecarOf("b.jpg", 2, ""),
		"ล็อก/c.jpg": "3", "ล็อก/c.jpg.json": sidecarOf("c.jpg", 3, ""),
		"ถังขยะ/d.jpg": "4", "ถังขยะ/d.jpg.json": sidecarOf("d.jpg", 4, `, "trashed": true`), "ถังขยะ/e.jpg": "5",
	}.under(photos)
	maps.Copy(files, tree{"ไดรฟ์/x/f.jpg": "", "ไดรฟ์/x/f.jpg.json": sidecarOf("f.jpg", 5, ""), "Drive/Takeout/Google Photos/x/g.jpg": ""})
	files.want(t, "t.zip/Takeout/", map[string]any{
		photos + "ปี 2562/a.jpg": "@1", photos + "ทะเล/b.jpg": "@2", photos + "ล็อก/c.jpg": skipUnknown,
		photos + "ถังขยะ/d.jpg": skipTrashed, photos + "ถังขยะ/e.jpg": skipUnknown,
		"ไดรฟ์/x/f.jpg": skipOtherProduct, "Drive/Takeout/Google Photos/x/g.jpg": skipOtherProduct,
	})
}

func TestUnpackedPartsFormOneTree(t *testing.T) {
	tree{
		"Takeout/Google Photos/2019/a.jpg": "1", "Takeout 2/Google Photos/2019/a.jpg.json": sidecarOf("a.jpg", 1, ""),
		"part/Takeout/Google Photos/2019/b.jpg": "2", "Google Photos/2019/b.jpg.json": sidecarOf("b.jpg", 2, ""),
		"Moved/c.jpg": "3", "Moved/c.jpg.json": sidecarOf("c.jpg", 3, `, "trashed": true`),
		"Cut/d.jpg": "4", "Cut/d.jpg.json": `{"photoTakenTime": {`,
	}.want(t, "Downloads/", map[string]any{
		"Cut/d.jpg":                        "its sidecar cannot be read",
		"Takeout/Google Photos/2019/a.jpg": "@1", "part/Takeout/Google Photos/2019/b.jpg": "@2", "Moved/c.jpg": skipTrashed,
	})
}

func TestAPhotoWithoutItsOwnSidecarIsInDoubt(t *testing.T) {
	tree{"a.jpg": "", "b.jpg": "", "b.jpg.json": sidecarOf("b.jpg", 1, ""), "b-edited.jpg": "", "b-beach.jpg": "", "c-edited.jpg": ""}.want(t, googlePhotos+"2019/", map[string]any{
		"a.jpg": doubtNoSidecar, "b.jpg": skipReplaced, "b-edited.jpg": "@1", "b-beach.jpg": doubtNoSidecar, "c-edited.jpg": doubtNoSidecar,
	})
}

func TestAnEditInAnUnknownLanguageTakesItsOriginalsPlace(t *testing.T) {
	files := tree{
		"a.jpg": "1", "a-muokattu.jpg": "22", "a.jpg.json": sidecarOf("a.jpg", 1, ""),
		"b.jpg": "3", "b-EFFECTS.jpg": "44", "b.jpg.json": sidecarOf("b.jpg", 2, ""),
	}
	want := map[string]any{"a.jpg": skipReplaced, "a-muokattu.jpg": doubtNoSidecar, "b.jpg": "@2", "b-EFFECTS.jpg": "@2"}
	files.want(t, googlePhotos+"2019/", want)

	// An archive has one word for an edit.
	files["b-edited.jpg"], want["b-edited.jpg"], want["b.jpg"], want["a.jpg"] = "555", "@2", skipReplaced, "@1"
	files.want(t, googlePhotos+"2019/", want)
}

func TestAnUnknownLockedFolderIsLeftOutWhereThereAreNoAlbums(t *testing.T) {
	for year, want := range map[string]any{"Kuvat vuodelta 2019": skipUnknown, "Photos from 2019": "@2"} {
		tree{
			year + "/a.jpg": "1", year + "/a.jpg.json": sidecarOf("a.jpg", 1, ""),
			"Lukittu kansio/b.jpg": "2", "Lukittu kansio/b.jpg.json": sidecarOf("b.jpg", 2, ""),
		}.want(t, googlePhotos, map[string]any{year + "/a.jpg": "@1", "Lukittu kansio/b.jpg": want})
	}
}
