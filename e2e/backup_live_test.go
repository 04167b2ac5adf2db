package e2e_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/img2web/img2web/internal/store/sqlite"
	"github.com/img2web/img2web/internal/testenv"
)

// guest is what one person has been told is done.
type guest struct {
	login        string
	kept         testenv.Post
	leaves       bool
	beforeBackup bool
}

// visit signs up, posts twice, subscribes both ways with the host, deletes a post, and perhaps leaves.
func visit(t *testing.T, host *testenv.Client, number int) guest {
	visitor := guest{login: fmt.Sprint("visitor", number), leaves: number%3 == 0}
	client := testenv.NewClient(t, host.URL).SignUp(visitor.login)
	doomed := client.Upload(testenv.Picture(0), "caption", "0").Post()
	visitor.kept = client.Upload(testenv.Picture(number), "caption", fmt.Sprint(number)).Post()
	client.Subscribe(host.Login)
	host.Subscribe(visitor.login)
	client.Do(http.MethodDelete, doomed.Path()).Want(http.StatusNoContent)
	if visitor.leaves {
		client.Do(http.MethodDelete, "/users/"+visitor.login).Want(http.StatusNoContent)
	}
	return visitor
}

func TestBackupOfABusySite(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		serving := []string{"--auth", "gateway", "--rate-limit", "off"}
		host := testenv.Serve(t, append(append(serving, "--media", "file://"+t.TempDir()), flags...)...).SignUp("host")
		var (
			visits   atomic.Int64
			begun    atomic.Bool
			finished atomic.Bool
			crowd    sync.WaitGroup
			visitors [4][]guest
		)
		stop := func() {
			finished.Store(true)
			crowd.Wait()
		}
		defer stop()
		for i := range visitors {
			crowd.Go(func() {
				for !finished.Load() {
					visitor := visit(t, host, int(visits.Add(1)))
					visitor.beforeBackup = !begun.Load()
					visitors[i] = append(visitors[i], visitor)
				}
			})
		}
		testenv.Eventually(t, "a crowd", func() bool { return visits.Load() > 40 || t.Failed() })
		begun.Store(true)
		file, data := filepath.Join(t.TempDir(), "site.backup"), t.TempDir()
		testenv.Run(t, append([]string{"backup", file}, flags...)...)
		stop()
		testenv.Run(t, "restore", file, "--data", data)

		restored := testenv.Serve(t, append(serving, "--data", data)...).Client
		wantWholeSite(t, restored, data)
		for _, visitor := range slices.Concat(visitors[:]...) {
			switch profile := "/users/" + visitor.login; {
			case !visitor.beforeBackup:
			case visitor.leaves:
				restored.Get(profile).Want(http.StatusNotFound)
				restored.Do(http.MethodPost, "/users", "login", visitor.login).Want(http.StatusConflict)
			default:
				posts := restored.Get(profile + "/posts").Posts()
				reads, readers := restored.Get(profile+"/subscriptions").Logins(), restored.Get(profile+"/followers").Logins()
				if len(posts) != 1 || posts[0].ID != visitor.kept.ID || reads != "host" || readers != "host" {
					t.Errorf("%s has posts %v, reads %q and is read by %q", visitor.login, posts, reads, readers)
				}
			}
		}
	})
}

// wantWholeSite looks in the tables themselves for what the API would hide, and then reads every picture.
func wantWholeSite(t *testing.T, restored *testenv.Client, data string) {
	t.Helper()
	database, err := sql.Open("sqlite", filepath.Join(data, sqlite.FileName))
	testenv.Check(t, err)
	defer database.Close()
	var strays int
	testenv.Check(t, database.QueryRowContext(t.Context(), `
		SELECT count(*) FROM (SELECT login FROM images UNION SELECT login_from FROM subscriptions UNION SELECT login_to FROM subscriptions)
		WHERE login NOT IN (SELECT login FROM users WHERE standing = 'active')`).Scan(&strays))
	if strays > 0 {
		t.Errorf("posts and subscriptions name %d users who do not exist", strays)
	}
	for login := range strings.FieldsSeq(restored.Get("/users").Logins()) {
		for _, post := range restored.Get("/users/" + login + "/posts").Posts() {
			seed, err := strconv.Atoi(post.Caption)
			testenv.Check(t, err)
			wantPicture(t, restored, post, testenv.Picture(seed))
		}
	}
}
