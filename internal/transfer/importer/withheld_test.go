package importer_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

const year = "Takeout/Google Photos/Photos from 2019/"

func sidecar(title, flags string) []byte {
	return fmt.Appendf(nil, `{"title": %q, "photoTakenTime": {"timestamp": "1562243445"} %s}`, title, flags)
}

// takeoutOf has so many photos with their sidecars, and the picture 99 without one.
func takeoutOf(count int) (files tree, seeds []int) {
	files = tree{year + "bare.png": picture(99)}
	for seed := range count {
		name := fmt.Sprint(seed, ".png")
		files[year+name], files[year+name+".json"], seeds = picture(seed), sidecar(name, ""), append(seeds, seed)
	}
	return files, seeds
}

func (files tree) part(t *testing.T, number int) string {
	return saved(t, fmt.Sprintf("takeout-20250601T120000Z-%03d.zip", number), files.zipped(t))
}

func TestAFirstPartAlonePublishesNothingThatTheSecondMayMark(t *testing.T) {
	l := newLibrary(t)
	first, seeds := takeoutOf(12)
	first[year+"late.png.json"] = sidecar("late.png", "")
	second := tree{year + "late.png": picture(50), year + "bare.png.json": sidecar("bare.png", `, "archived": true`)}
	l.importAs("ada", first.part(t, 1))
	l.wantPictures(seeds...)
	same(t, "skipped", reasons(l.importAs("ada", first.part(t, 1), second.part(t, 2)).Skipped)["bare.png"], "archived")
	l.wantPictures(append(seeds, 50)...)
}

func TestAPhotoWithoutItsSidecarWaitsForItsAuthorOrForTheSidecar(t *testing.T) {
	l := newLibrary(t)
	first, _ := takeoutOf(1)
	first[year+"late.png"], first[year+"kept.png"] = picture(50), picture(51)
	video := saved(t, "Wedding-002.MP4", []byte("\x00\x00\x00\x18ftypmp42"))
	summary := l.importAs("ada", first.part(t, 1), video)
	same(t, "at first", l.audiences(l.ada), map[int]string{0: "public", 50: "me", 51: "me", 99: "me"})
	if text := summary.String(); !strings.Contains(text, "alone, since they may be private:\n      3  from a Takeout, without its sidecar") {
		t.Errorf("the summary is:\n%s", text)
	}

	second := tree{year + "late.png.json": sidecar("late.png", `, "description": "Found"`), year + "bare.png.json": sidecar("bare.png", `, "trashed": true`)}
	l.importAs("ada", first.part(t, 1), second.part(t, 3))
	same(t, "with the sidecars", l.audiences(l.ada), map[int]string{0: "public", 50: "public", 51: "me"})
	same(t, "the caption", l.ada.Get("/posts/ada/"+l.idOf(50)).Post().Caption, "Found")
	same(t, "posted by a third run", l.importAs("ada", first.part(t, 1), second.part(t, 3)).Posted, 0)

	testenv.Check(t, l.Imports.Publish(t.Context(), "ada", summary.ID, blog.Public))
	l.wantPictures(0, 50, 51)
}

func TestAnImportIsNoWiderThanItsLimitOrItsSource(t *testing.T) {
	l := newLibrary(t)
	for limit, want := range map[blog.Visibility][2]map[int]string{
		blog.Unlisted: {{1: "unlisted", 3: "followers"}, {1: "unlisted", 3: "followers"}},
		blog.OnlyMe:   {{1: "me", 3: "me"}, {1: "public", 3: "followers"}},
	} {
		user := l.SignUp("user-" + limit.String())
		l.config.Visibility = limit
		l.importAs(blog.Login(user.Login), mastodonArchive(t, "", "").zip(t))
		for _, want := range want {
			got := l.audiences(user)
			same(t, limit.String(), map[int]string{1: got[1], 3: got[3]}, want)
			user.Do("POST", "/import/publish").Want(202)
		}
	}
}

func TestAPrivateInstagramAccountsPostsAreForFollowers(t *testing.T) {
	l := newLibrary(t)
	for value, want := range map[string]string{"True": "followers", "False": "public"} {
		user := l.SignUp("user" + value)
		l.importAs(blog.Login(user.Login), tree{
			"content/posts_1.json": []byte(`[{"media": [{"uri": "a.png"}]}]`), "a.png": picture(1),
			"personal_information/personal_information.json": []byte(`{"profile_user": [{"string_map_data": {"Private Account": {"href": "", "value": "` + value + `"}}}]}`),
		}.zip(t))
		same(t, value, l.audiences(user), map[int]string{1: want})
	}
}

func TestAPictureThatWasImportedTooOpenlyIsNamedUntilItIsEdited(t *testing.T) {
	l := newLibrary(t)
	l.importAs("ada", tree{"3.png": picture(3)}.zip(t))
	id, archive := l.idOf(3), mastodonArchive(t, "", "").zip(t)
	same(t, "failed", reasons(l.importAs("ada", archive).Failed), map[string]string{
		"3.png": "its visibility is followers, but an earlier import posted it more widely; edit or delete /@ada/" + id,
	})
	l.ada.Do("PATCH", "/posts/ada/"+id, "visibility", "public").Want(200)
	same(t, "failed after an edit", l.importAs("ada", archive).Failed, nil)
}

func TestWhatAnEarlierImportPostedIsNotCalledLeftOut(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		l := newLibrary(t)
		files, _ := takeoutOf(2)
		l.importAs("ada", pack(files))
		l.ada.Do("POST", "/import/publish").Want(202)
		id := l.idOf(99)
		files["Takeout/Drive/copy.png"] = picture(0) // Its twin is meant to be a post.
		files[year+"bare.png.json"] = sidecar("bare.png", `, "archived": true`)
		summary := l.importAs("ada", pack(files))
		same(t, "failed", reasons(summary.Failed), map[string]string{"bare.png": "archived, but an earlier import posted it; to take it back, delete /@ada/" + id})
		same(t, "skipped", reasons(summary.Skipped), map[string]string{
			"0.png": "already posted", "1.png": "already posted", "copy.png": "from another Google product than Photos",
		})

		l.ada.Do("DELETE", "/posts/ada/"+id).Want(204)
		summary = l.importAs("ada", pack(files))
		same(t, "failed after its deletion", summary.Failed, nil)
		same(t, "skipped after its deletion", reasons(summary.Skipped)["bare.png"], "archived")
	})
}

func TestAPhotoInDoubtThatWasPostedIsCalledPosted(t *testing.T) {
	l := newLibrary(t)
	files, _ := takeoutOf(2)
	l.importAs("ada", files.part(t, 1))
	same(t, "skipped", l.importAs("ada", files.part(t, 2)).SkippedByKind(), []importer.Kind{{Reason: "already posted", Count: 3}})
}

func TestACarouselThatWasWithdrawnSinceIsReportedAndUndone(t *testing.T) {
	const carousel = `[{"media": [{"uri": "a.png"}, {"uri": "film.mp4"}, {"uri": "b.png"}]}]`
	covered := mastodonArchive(t, "", "")
	covered["outbox.json"] = []byte(strings.Replace(string(covered["outbox.json"]), `"summary":null`, `"summary":"Mud"`, 1))
	for name, archives := range map[string][2]tree{
		"Instagram": {
			{"content/posts_1.json": []byte(carousel), "a.png": picture(1), "b.png": picture(2)},
			{
				"content/posts_1.json": []byte("[]"), "a.png": picture(1), "b.png": picture(2),
				"content/archived_posts.json": []byte(`{"ig_archived_post_media": ` + carousel + `}`),
			},
		},
		"Mastodon": {mastodonArchive(t, "", ""), covered},
	} {
		l := newLibrary(t)
		posted := l.importAs("ada", archives[0].zip(t)).Posted
		later := archives[1].tgz(t)
		if summary := l.importAs("ada", later); len(summary.Failed) != 1 || !strings.Contains(summary.Failed[0].Reason, "an earlier import posted it") {
			t.Errorf("%s:\n%s", name, summary)
		}
		same(t, name+" undone", l.undoAs("ada", later).Deleted, posted)
	}
}

func TestInstagramsNewerListIsNotPassedOverInSilence(t *testing.T) {
	const lists = "your_instagram_activity/media/"
	l := newLibrary(t)
	summary := l.importAs("ada", tree{
		lists + "posts_1.json": []byte(`[{"media": [{"uri": "a.png"}]}]`), "a.png": picture(1), "b.png": picture(2),
		lists + "posts.json": []byte(`[{"label_values": [{"media": [{"uri": "a.png"}]}, {"dict": [{"media": [{"uri": "b.png"}]}]}]}]`),
	}.zip(t))
	l.wantPictures(1)
	same(t, "skipped", reasons(summary.Skipped), map[string]string{
		"posts.json": "a list in a newer form, from which nothing is posted; it may name more pictures than posts_1.json",
		"b.png":      "only posts.json names it, and it may be a draft; name its file as a source to post it",
	})
}

// neverUndoing stops an import between posting a replacement and taking back what it replaces.
type neverUndoing struct{ *post.Service }

func (neverUndoing) Undo(context.Context, blog.Login, blog.PostID) error {
	return errors.New("power cut")
}

func TestAnInterruptedReplacementIsFinishedByTheNextRun(t *testing.T) {
	l := newLibrary(t)
	files, _ := takeoutOf(1)
	l.importAs("ada", files.zip(t))
	files[year+"bare.png.json"] = sidecar("bare.png", "")
	interrupted := l.config
	interrupted.Posts = neverUndoing{l.Posts}
	if _, err := importer.Run(t.Context(), interrupted, "ada", []string{files.zip(t)}); err == nil {
		t.Fatal("the import was not stopped")
	}
	l.importAs("ada", files.zip(t))
	same(t, "her posts", len(l.ada.Get("/users/ada/posts").Posts()), 2)
}

// withoutOrigins imports as releases before version 3 of the schema did.
type withoutOrigins struct{ *post.Service }

func (w withoutOrigins) Insert(ctx context.Context, made *blog.Post, files []blog.File) error {
	made.Origin = blog.Origin{}
	return w.Service.Insert(ctx, made, files)
}

func TestAnEarlierReleasesImportIsNamedUntilItIsNarrowed(t *testing.T) {
	l := newLibrary(t)
	l.config.Posts = withoutOrigins{l.Posts}
	l.importAs("ada", tree{"3.png": picture(3)}.zip(t))
	archive := mastodonArchive(t, "", "").zip(t)
	same(t, "failed", len(l.importAs("ada", archive).Failed), 1)
	l.ada.Do("PATCH", "/posts/ada/"+l.idOf(3), "visibility", "followers").Want(200)
	same(t, "failed after an edit", l.importAs("ada", archive).Failed, nil)
}
