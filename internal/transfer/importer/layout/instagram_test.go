package layout

import "testing"

const postsList = "your_instagram_activity/media/posts_1.json"

func TestOnlyWholePostsThatWereNotWithdrawnArePublished(t *testing.T) {
	tree{
		postsList: `[
			{"media": [{"uri": "media/posts/a.jpg", "creation_timestamp": 1, "title": "Caf\u00c3\u00a9"}]},
			{"title": "Déjà 海", "creation_timestamp": 2, "media": [{"uri": "/media/posts/b"}, {"uri": "absent.mp4"}, {"uri": "media/posts/a.jpg"}]},
			{"media": [{"uri": "media/posts/c.jpg"}, {"uri": "http://127.0.0.1:1/d.jpg"}]},
			{"media": [{"uri": "media/posts/e.jpg"}]},
			{"media": []}]`,
		"your_instagram_activity/media/archived_posts.json": `{"ig_archived_post_media": [{"media": [{"uri": "media/posts/e.jpg"}]}]}`,
		"your_instagram_activity/media/stories.json":        `{"ig_stories": [{"uri": "media/posts/a.jpg"}]}`,
		"your_instagram_activity/media/posts.json":          `[{"label_values": []}]`,
		"media/posts/a.jpg":                                 "", "media/posts/b": "", "media/posts/c.jpg": "", "media/posts/e.jpg": "",
	}.want(t, "Downloads/ada/", map[string]any{
		"media/posts/a.jpg":                        "Café@1",
		"media/posts/b+media/posts/a.jpg":          "Déjà 海@2",
		postsList:                                  `a post's picture "http:/127.0.0.1:1/d.jpg" is missing; import all the parts of the archive together`,
		"media/posts/e.jpg":                        skipArchived,
		"your_instagram_activity/media/posts.json": skipNewList,
	})
}

func TestAnArchiveWithoutAReadableListPublishesNothing(t *testing.T) {
	const noList = "this looks like an Instagram archive"
	for _, name := range []string{"messages/inbox/bob_1/photos/1.jpg", "media/stories/201901/1.jpg", "your_instagram_activity/new/1.jpg"} {
		tree{"a.json": "", name: "", "z.jpg": ""}.want(t, "part.zip/", map[string]any{"a.json": noList, name: reasonByFolder(name), "z.jpg": skipUnlisted})
	}
	tree{"a.json": "", "z.jpg": ""}.want(t, "instagram-ada-2025-06-01-q7Rw2LxA.zip/", map[string]any{"a.json": noList, "z.jpg": skipUnlisted})
	tree{"your_instagram_activity/media/posts.json": "[]", "z.jpg": ""}.want(t, "i.zip/", map[string]any{
		"your_instagram_activity/media/posts.json": "this Instagram archive lists its posts only in a newer form", "z.jpg": skipUnlisted,
	})
	for list, want := range map[string]string{
		`[{"media": [{"uri": "z.jpg"}`: "the list cannot be read: unexpected end of JSON input",
		`[{"items": ["z.jpg"]}]`:       "the list cannot be read: its form is unknown",
	} {
		tree{postsList: list, "z.jpg": ""}.want(t, "i.zip/", map[string]any{postsList: want, "z.jpg": skipUnlisted})
	}
}
