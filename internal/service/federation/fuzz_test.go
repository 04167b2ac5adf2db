package federation

import (
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

func FuzzWhatIsReadFromAnActivityIsFitToStore(f *testing.F) {
	f.Add(`{"type":"Note","id":"https://a.example/1","to":"as:Public","contentMap":{"en":"<p>Hi @bob. <a href=\"https://b.example/@cy\">@cy</a></p>"},
		"attachment":[{"type":"Image","url":[{"type":"Link","href":"https://a.example/1.png"}],"width":1e9,"name":"\u0000"}],"tag":{"type":"Mention","0":{}}}`)
	f.Add(`{"type":["Person"],"id":"https://a.example/bob","inbox":"https://a.example/inbox","endpoints":{"sharedInbox":"https://b.example/inbox"},
		"publicKey":[{"id":"https://a.example/bob/main-key","owner":"https://a.example/bob","publicKeyPem":null}],"alsoKnownAs":"x"}`)
	f.Fuzz(func(t *testing.T, data string) {
		parsed, err := activitypub.Parse([]byte(data))
		if err != nil {
			return
		}
		if err := blog.CheckText("caption", clipped(plainText(parsed.Text("content"), "a.example"), 50), 50); err != nil {
			t.Error(err)
		}
		for _, picture := range picturesOf(parsed) {
			if activitypub.HostOf(picture.Source) == "" || picture.Full.Width < 1 || picture.Full.Height > 65_500 || blog.CheckText("alt", picture.Alt, blog.MaxAltLength) != nil {
				t.Errorf("the picture %+v", picture)
			}
		}
		if audience, isShared := audienceOf(parsed, ""); isShared == (audience == blog.FollowersOnly) {
			t.Errorf("with no followers it is for %s, and shared is %t", audience, isShared)
		}
		known, err := parseActor(parsed)
		if err != nil {
			return
		}
		if !activitypub.SameOrigin(known.anyInbox(), known.ID) {
			t.Errorf("the actor %+v", known)
		}
	})
}

func FuzzEveryLoginHasAHandleThatOtherServersTake(f *testing.F) {
	for _, login := range []string{"ada", ".ada", "ada-", "мария", "émile", "instance_0000000000000000000", "a..b"} {
		f.Add(login)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		login, err := blog.ParseLogin(typed)
		if err != nil {
			return
		}
		handle := handleOf(login)
		if !safeHandle.MatchString(handle) || handle == handleOf("") || (handle == string(login)) == numberedHandle.MatchString(handle) || strings.HasSuffix(handle, ".") {
			t.Errorf("%q has the handle %q", login, handle)
		}
	})
}
