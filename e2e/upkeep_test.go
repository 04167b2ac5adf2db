package e2e_test

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

func TestStatsCountImportsAndOutlastARestart(t *testing.T) {
	t.Parallel()
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		server := testenv.Serve(t, append(flags, "--auth", "gateway")...)
		ada := server.SignUp("ada")
		ada.Publish("")
		testenv.Check(t, server.Stop())
		file := filepath.Join(t.TempDir(), "old.png")
		testenv.Check(t, os.WriteFile(file, testenv.Picture(1), 0o600))
		testenv.Run(t, append([]string{"import", "--login", "ada", file}, flags...)...)
		testenv.Run(t, append([]string{"user", "admin", "ada"}, flags...)...)
		server.Start()
		for _, query := range []string{"", "?from=" + time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly)} {
			var summary struct{ Posts int }
			if ada.Get("/stats" + query).Want(http.StatusOK).Decode(&summary); summary.Posts != 2 {
				t.Errorf("/stats%s counts %d posts, want 2", query, summary.Posts)
			}
		}
	})
}

func TestAnAccountIsDeletedWhileItsMediaFolderIsAwayAndSweptLater(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "media")
	flags := []string{"--data", t.TempDir(), "--media", folder}
	server := testenv.Serve(t, append(flags, "--auth", "gateway")...)
	ada := server.SignUp("ada")
	ada.Publish("")
	testenv.Check(t, errors.Join(os.Rename(folder, folder+".away"), os.WriteFile(folder, nil, 0o600)))
	ada.Do("DELETE", "/users/ada").Want(http.StatusNoContent)
	server.Get("/users/ada").Want(http.StatusNotFound)

	testenv.Check(t, errors.Join(os.Remove(folder), os.Rename(folder+".away", folder)))
	if said := testenv.Run(t, append([]string{"sweep"}, flags...)...); !strings.Contains(said, "Interrupted account deletions: 1") {
		t.Errorf("sweep said %s", said)
	}
	if left, _ := filepath.Glob(filepath.Join(folder, "*", "*", "*-full")); left != nil {
		t.Errorf("her files are left: %v", left)
	}
}

func TestAnOperatorInvitesResetsAndIsToldHowToBegin(t *testing.T) {
	t.Parallel()
	flags := []string{"--data", t.TempDir()}
	server := testenv.Serve(t, append(flags, "--signup", "closed")...)
	codeFrom := func(param string, args ...string) string {
		output, err := testenv.Command(t, slices.Concat(args, flags, []string{"--public-url", server.URL})...).Output()
		testenv.Check(t, err)
		link, err := url.Parse(strings.TrimSpace(string(output)))
		testenv.Check(t, err)
		server.Get(link.RequestURI()).Want(http.StatusOK)
		return link.Query().Get(param)
	}
	invite := codeFrom("invite", "user", "invite", "--uses", "2")
	server.Do("POST", "/users?invite="+invite, "login", "ada", "password", "a first password").Want(http.StatusCreated)
	reset := codeFrom("code", "user", "reset", "Ada")
	server.Do("POST", "/reset?code="+reset, "new_password", testenv.Password).Want(http.StatusOK)
	server.SignIn("ada")
	testenv.Check(t, server.Stop())
	if log := server.Log(); !strings.Contains(log, "This link makes its first admin") || strings.Contains(log, invite) || strings.Contains(log, reset) {
		t.Errorf("the log should say how to make an admin, and hold no other code:\n%s", log)
	}
}
