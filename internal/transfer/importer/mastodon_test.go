package importer_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

const (
	everyone  = "https://www.w3.org/ns/activitystreams#Public"
	followers = "https://social.example/users/ada/followers"
)

type object = map[string]any

func mediaPath(seed int) string {
	return fmt.Sprintf("media_attachments/files/110/000/%03d/original/%d.png", seed, seed)
}

// mastodonArchive has a post of each kind. Only the pictures 1 and 2 are public and uncovered.
func mastodonArchive(t *testing.T, urlPrefix, pathPrefix string) tree {
	files := tree{"actor.json": []byte(`{"outbox": "outbox.json"}`), "likes.json": nil, "avatar.png": picture(20), "header.png": picture(21)}
	attach := func(seed int, alt any) object {
		files[pathPrefix+mediaPath(seed)] = picture(seed)
		return object{"mediaType": "image/png", "url": urlPrefix + mediaPath(seed), "name": alt}
	}
	post := func(to, cc string, note object, attachments ...object) object {
		note["to"], note["cc"], note["published"], note["attachment"] = []string{to}, []string{cc}, "2023-05-06T10:00:00Z", attachments
		return object{"type": "Create", "to": note["to"], "cc": note["cc"], "object": note}
	}
	const film = "media_attachments/files/110/000/999/original/film.mp4"
	files[pathPrefix+film] = []byte("\x00\x00\x00\x18ftypmp42")
	attach(8, nil)
	outbox, err := json.Marshal(object{"@context": "https://www.w3.org/ns/activitystreams", "orderedItems": []object{
		post(everyone, followers, object{"summary": nil, "content": "<p>Low tide &amp; mud</p>"},
			object{"mediaType": "video/mp4", "url": urlPrefix + film, "name": "A film"}, attach(1, "Boats"), attach(2, nil), object{"type": "Link"}),
		post(followers, "", object{}, attach(3, nil)),
		post("https://social.example/users/bob", "", object{}, attach(4, nil)),
		post(followers, everyone, object{}, attach(5, nil)),
		post(everyone, followers, object{"summary": "Spiders"}, attach(6, nil)),
		post(everyone, followers, object{"sensitive": true}, attach(7, nil)),
		post(everyone, followers, object{"localOnly": true}, attach(9, nil)),
		post(everyone, followers, object{"content": "<p>Words</p>"}),
		{"type": "Announce", "to": []string{everyone}, "object": "https://other.example/1"},
		{"type": "Announce", "to": []string{everyone}, "object": object{"to": []string{everyone}, "attachment": []object{attach(3, nil)}}},
	}})
	testenv.Check(t, err)
	files["outbox.json"] = outbox
	return files
}

var mastodonAudiences = map[int]string{1: "public", 3: "followers", 5: "unlisted", 6: "public Spiders", 7: "public true"}

var lowTide = []shown{{
	At: time.Date(2023, 5, 6, 10, 0, 0, 0, time.UTC), Caption: "Low tide & mud",
	Alts: []string{"Boats", ""}, Pictures: []string{string(picture(1)), string(picture(2))},
}}

func TestAMastodonArchiveShowsEachPostToThoseWhoSawIt(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		l := newLibrary(t)
		summary := l.importAs("ada", pack(mastodonArchive(t, "", "")))
		same(t, "the plain post", l.postsOf("ada")[:1], lowTide)
		same(t, "audiences", l.audiences(l.ada), mastodonAudiences)
		same(t, "failed", summary.Failed, nil)
		same(t, "skipped", reasons(summary.Skipped), map[string]string{
			"4.png": "sent in a direct message",
			"8.png": "no post of its archive names it", "avatar.png": "a profile picture", "header.png": "a profile picture",
			"9.png": "for its own server only", "film.mp4": noFFmpeg, "outbox.json": "boosts and posts without pictures (2 and 1)",
		})
	})
}

func TestMastodonsPicturesAreFoundWhereverItsServerKeptThem(t *testing.T) {
	l, users := newLibrary(t), 0
	matched, err := filepath.Glob(filepath.Join(mastodonArchive(t, "/", "").folder(t), "*"))
	testenv.Check(t, err)
	long := mastodonArchive(t, "", "")
	words := `{"type": "Create", "object": {"content": "` + strings.Repeat("a", 64<<10) + `"}},`
	long["outbox.json"] = []byte(strings.Replace(string(long["outbox.json"]), "[", "["+strings.Repeat(words, 530), 1))
	for name, sources := range map[string][]string{
		"a bucket":         {mastodonArchive(t, "/bucket/prefix/", "prefix/").zip(t)},
		"a whole address":  {mastodonArchive(t, "https://files.example/", "").zip(t)},
		"an old tar.gz":    {mastodonArchive(t, "", "/home/mastodon/live/public/system/").tgz(t)},
		"a shell's *":      matched,
		"years of posting": {saved(t, "archive.tar", long.tarred(t))},
	} {
		users++
		user := l.SignUp(fmt.Sprint("user", users))
		same(t, name, l.importAs(blog.Login(user.Login), sources...).Failed, nil)
		same(t, name, l.audiences(user), mastodonAudiences)
	}
}

func TestAMastodonArchiveWithoutAWholeOutboxPublishesNothing(t *testing.T) {
	l := newLibrary(t)
	for name, damage := range map[string]func(tree){
		"missing":    func(files tree) { delete(files, "outbox.json") },
		"empty":      func(files tree) { files["outbox.json"] = nil },
		"cut short":  func(files tree) { files["outbox.json"] = files["outbox.json"][:len(files["outbox.json"])-2] },
		"of no form": func(files tree) { files["outbox.json"] = []byte(`{"items": []}`) },
		"only media": func(files tree) { delete(files, "outbox.json"); delete(files, "actor.json") },
	} {
		files := mastodonArchive(t, "", "")
		damage(files)
		summary := l.importAs("ada", files.zip(t))
		if summary.Posted != 0 || len(summary.Failed) != 1 || !strings.Contains(summary.Failed[0].Reason, "Mastodon") {
			t.Errorf("%s:\n%s", name, summary)
		}
	}
}

func TestTheSampleMastodonArchive(t *testing.T) {
	l := newLibrary(t)
	l.importAs("ada", sharedPath(t, "inputs", "mastodon-archive.zip"))
	var got []string
	for _, post := range l.postsOf("ada") {
		got = append(got, post.At.Format(time.RFC3339), post.Caption)
		for i, picture := range post.Pictures {
			got = append(got, fmt.Sprint(l.decode(picture).Bounds().Dx(), " ", post.Alts[i]))
		}
	}
	same(t, "posts", got, []string{"2023-05-06T10:00:00Z", "Low tide", "100 Boats on mud", "101 A gull"})
}
