package export_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/export"
)

func TestAnExportHasTheReactionsThatItsOwnerLeftOrCanSee(t *testing.T) {
	running := apptest.Embedded(t, app.Options{})
	ada, bob, cy := running.Member("ada"), running.Member("bob"), running.Member("cy")
	hers, his := ada.Publish(""), bob.Publish("")
	for _, member := range []*testenv.Client{ada, bob, cy} {
		for _, post := range []testenv.Post{hers, his} {
			member.Like(post)
			member.Comment(post, "<"+member.Login+">")
		}
	}
	ada.Do("PUT", "/blocks/cy").Want(http.StatusNoContent)
	bob.Do("PUT", "/blocks/ada").Want(http.StatusNoContent)
	running.Member("dee").Comment(hers, "one\ntwo")
	avatar := ada.Get(ada.SetAvatar(testenv.Picture(1))).Body

	files := unzip(t, ada.Get("/export").Want(http.StatusOK).Body)
	for name, want := range map[string]string{
		export.LikesFile:         "[{ ada  {bob}} { ada  {ada}}]",
		export.CommentsFile:      "[{ ada <ada> {bob}} { ada <ada> {ada}} { dee one\ntwo {ada}}]",
		export.NotificationsFile: "[{comment dee  {ada}}]",
	} {
		var entries []struct {
			Type, Login, Text string
			Post              struct{ Login string }
		}
		testenv.Check(t, json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(files[name]), "\n", ",")+"]"), &entries))
		if got := fmt.Sprint(entries); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
	account, err := export.ParseAccount([]byte(files[export.AccountFile]))
	if err != nil || files[account.Avatar] != string(avatar) {
		t.Errorf("the avatar is not at %q (error: %v)", account.Avatar, err)
	}
}
