package backup

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
)

func salvaged(t *testing.T, file []byte) *Archive {
	t.Helper()
	archive, err := survey(t.Context(), io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), true)
	testenv.Check(t, err)
	return archive
}

func TestAFlippedBitAnywhereCostsAtMostTheFileThatItIsIn(t *testing.T) {
	s := newSite(t).populate()
	hurtable := s.addPost("ada", "hurtable")
	whole := testenv.ReadFile(t, s.save())
	holds := salvaged(t, whole).Holds
	files := bytes.Index(whole, []byte("bytes of hurtable"))
	for i := range whole {
		changed := slices.Clone(whole)
		changed[i] ^= 1 << (i % 8)
		archive := salvaged(t, changed)
		isNamed := len(archive.Damages) == 1 && archive.Damages[0].Post == hurtable.Ref()
		if isInIt := i >= files && i < files+hurtable.Bytes(); archive.Holds != holds || archive.Losses != nil || len(archive.Damages) > 1 || isNamed != isInIt {
			t.Fatalf("byte %d, in %q: it holds %+v, and names %v and %q", i, whole[max(0, i-40):i+1], archive.Holds, archive.Damages, archive.Losses)
		}
	}
}

func TestSalvageOutlastsALostStretchAndACut(t *testing.T) {
	source := newSite(t).populate()
	whole := testenv.ReadFile(t, source.save())
	headless := slices.Clone(whole)
	clear(headless[:bytes.Index(whole, []byte(`{"subscription"`))-recordAt])
	path := filepath.Join(t.TempDir(), "site.backup")
	testenv.Check(t, os.WriteFile(path, headless, 0o600))
	archive, err := Salvage(t.Context(), path)
	testenv.Check(t, err)
	defer archive.Close()
	target := newSite(t)
	result, err := archive.Restore(t.Context(), target.parts(), false)
	testenv.Check(t, err)
	wantEqual(t, "posts, without their accounts", result.Added.Posts, 3)
	ada, err := target.Store.User(t.Context(), "ada")
	testenv.Check(t, err)
	wantEqual(t, "the stand-in is private, and no admin", ada.Private && !ada.IsAdmin(), true)
	wantEqual(t, "it is named", strings.Contains(strings.Join(archive.Losses, "\n"), `the account "ada" is lost`), true)

	cut := salvaged(t, whole[:bytes.Index(whole, []byte("bytes of first"))+3])
	wantEqual(t, "a cut is named", len(cut.Losses) == 1 && strings.Contains(cut.Losses[0], "all that followed"), true)
	wantEqual(t, "the files at the cut", len(cut.Damages), 2)
}

func TestAnUploadCannotPassForARecord(t *testing.T) {
	s := newSite(t)
	s.addUsers("ada")
	forged := []byte(`{"post":{"author":"ada","id":"c232ab00-9414-11ec-b3c8-9f6bdeced846","deleted":true}}`)
	content := slices.Concat([]byte("\n"), encodeLine(markOf("a guess"), firstCopy, forged), encodeLine(markOf("a guess"), secondCopy, forged))
	carrier, files := testenv.StoredPost("ada", s.addPost("ada", "before").ID, "", content)
	carrier.ID = blog.NewPostID(carrier.ID.Time())
	testenv.Check(t, s.Posts.Insert(t.Context(), carrier, files))
	whole := testenv.ReadFile(t, s.save())
	whole[bytes.Index(whole, []byte(carrier.ID.String()))] ^= 1
	posts := 0
	testenv.Check(t, salvaged(t, whole).reader.walk(t.Context(), func(r record) error {
		if r.kind() == "post" {
			posts++
		}
		return nil
	}, func(string) {}))
	wantEqual(t, "records of posts", posts, 2)
}

func TestABackupThatLacksAFileLeavesItForAnOlderOneToMend(t *testing.T) {
	folder := t.TempDir()
	s := siteOn(t, testenv.OpenSQLite(t, t.TempDir()), folder)
	s.addUsers("ada")
	_, err := s.Posts.Create(t.Context(), "ada", post.Draft{Uploads: [][]byte{testenv.Noise(1, 700, 480)}})
	testenv.Check(t, err)
	before, path := s.contents(), s.save()
	save := func() {
		_, err := Save(t.Context(), s.parts(), path)
		testenv.Check(t, err)
	}
	full, _ := filepath.Glob(filepath.Join(folder, "*", "*", "*-full"))
	testenv.Check(t, os.Remove(full[0]))
	save()
	wantEqual(t, "mended from the thumbnail", s.restore(path, false).Added.Posts, 0)
	wantEqual(t, "mended from the older backup", s.restore(path+OlderSuffix, false).Added.Posts, 1)
	wantEqual(t, "contents", s.contents(), before)
	save()
	left, _ := filepath.Glob(path + "*")
	wantEqual(t, "backups once all is whole", left, []string{path})
}
