package push_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/webpush"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/push"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

var loopback = route.Networks{netip.MustParsePrefix("127.0.0.0/8")}

// site sends nothing until it is told to.
type site struct {
	*apptest.Site
	t *testing.T
}

func newSite(t *testing.T, database store.Store, options app.Options) site {
	options.AllowedOutgoing, options.CacheBytes, options.PushBurst = loopback, apptest.CacheBytes, time.Hour
	return site{apptest.Serve(t, apptest.Alone(database), options), t}
}

func embedded(t *testing.T, options app.Options) site {
	return newSite(t, testenv.OpenSQLite(t, t.TempDir()), options)
}

// send does the tasks that are stored, as if their burst had ended. It first waits for so many.
func (s site) send(least int) {
	s.t.Helper()
	handlers := map[blog.EventKind]work.Handler{blog.PostPushDue: s.Push.PushPost, blog.NotificationPushDue: s.Push.PushNotifications, blog.PushFailed: s.Push.PushAgain}
	var tasks []blog.Task
	testenv.Eventually(s.t, "the tasks", func() bool {
		time.Sleep(50 * time.Millisecond) // They are stored in the background.
		due, err := s.Store.DueTasks(s.t.Context(), time.Now().Add(2*time.Hour), 100)
		testenv.Check(s.t, err)
		tasks = slices.DeleteFunc(due, func(task blog.Task) bool { return handlers[task.Event.Kind] == nil })
		return len(tasks) >= least
	})
	for _, task := range tasks {
		testenv.Check(s.t, errors.Join(handlers[task.Event.Kind](s.t.Context(), task.Event), s.Store.FinishTask(s.t.Context(), task)))
	}
}

func wantTitles(t *testing.T, who string, device *testenv.Device, want ...string) {
	t.Helper()
	var got []string
	for _, push := range device.Pushes() {
		got = append(got, strings.TrimSuffix(push.Fields["title"]+": "+push.Fields["body"], ": "))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s got %q, want %q", who, got, want)
	}
}

func TestAPostIsPushedToThoseWhoChoseItsAuthorAndMayStillSeeIt(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := newSite(t, database, app.Options{})
		ada, readers, devices := s.Member("ada"), map[string]*testenv.Client{}, map[string]*testenv.Device{}
		for _, login := range []string{"keen", "calm", "blocked", "removed", "muter", "left", "signed-out"} {
			readers[login] = s.Member(login)
			readers[login].Subscribe("ada")
			if devices[login] = readers[login].TurnOnPush(); login != "calm" {
				readers[login].Do("PUT", "/bells/ada").Want(204)
			}
		}
		readers["keen"].Do("PATCH", "/users/keen", "language", "DE").Want(200)
		ada.Publish("the first of a burst")
		last := ada.Publish("the <last>")
		ada.Upload(testenv.Picture(1), "caption", "secret", "visibility", "me").Post()
		ada.Do("PUT", "/blocks/blocked").Want(204)
		ada.Do("DELETE", "/users/ada/followers/removed").Want(204)
		readers["muter"].Do("PUT", "/mutes/ada").Want(204)
		readers["left"].Do("POST", "/unsubscribe", "username", "ada").Want(200)
		readers["signed-out"].Do("POST", "/logout").Want(204)
		s.send(1)

		wantTitles(t, "keen", devices["keen"], "ada hat etwas gepostet: the <last>")
		if path := devices["keen"].Await(1).Fields["path"]; path != "/@ada/"+last.ID {
			t.Errorf("it leads to %q", path)
		}
		delete(devices, "keen")
		for login, device := range devices {
			wantTitles(t, login, device)
		}
		if left, err := database.Devices(t.Context(), "signed-out"); len(left) > 0 || err != nil {
			t.Errorf("a device that was signed out is still stored (%v)", err)
		}
	})
}

func TestOnAMembersOnlySiteEveryoneHearsUnlessTheyTurnThatOff(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		s := newSite(t, database, app.Options{MembersOnly: true})
		ada, member, quiet, follower := s.Member("ada"), s.Member("member"), s.Member("quiet"), s.Member("follower")
		own, members, quiets, followers := ada.TurnOnPush(), member.TurnOnPush(), quiet.TurnOnPush(), follower.TurnOnPush()
		quiet.Do("PATCH", "/users/quiet", "only_chosen", "true").Want(200)
		follower.Subscribe("ada")
		ada.Upload(testenv.Picture(1), "caption", "covered", "warning", "A spider").Post()
		ada.Upload(testenv.Picture(2), "caption", "close", "visibility", "followers").Post()
		s.send(3)

		wantTitles(t, "the author", own, "follower subscribed to you")
		wantTitles(t, "a member", members, "ada posted: A spider")
		wantTitles(t, "one who turned it off", quiets)
		wantTitles(t, "a follower", followers, "ada posted: A spider", "ada posted: close")
	})
}

func TestAHeldPostIsPushedOnItsReleaseAndAnImportNever(t *testing.T) {
	s := embedded(t, app.Options{MembersOnly: true, Review: post.ReviewNew})
	ada, boss := s.Member("ada"), s.Admin("boss")
	device := boss.TurnOnPush()
	held := ada.Publish("at last")
	s.send(0)
	wantTitles(t, "before its release, the admin", device)
	boss.Do("POST", "/review/ada/"+held.ID).Want(204)
	s.send(1)

	folder := t.TempDir()
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "a.png"), testenv.Picture(3), 0o600))
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "a.txt"), []byte("for @boss"), 0o600))
	config := s.Importer()
	config.Memory, config.ID, config.Progress = 1<<30, blog.NewID(time.Now()), func(*importer.Summary) {}
	summary, err := importer.Run(t.Context(), config, "ada", []string{folder})
	testenv.Check(t, err)
	if s.send(0); summary.Posted != 1 {
		t.Errorf("the import posted %d", summary.Posted)
	}
	wantTitles(t, "the admin", device, "ada posted: at last")
}

func TestABurstOfNotificationsIsOnePushForEachTopic(t *testing.T) {
	s := embedded(t, app.Options{})
	ada := s.Member("ada")
	device, mine := ada.TurnOnPush(), ada.Publish("mine")
	for _, login := range []string{"bob", "eve", "troll"} {
		s.Member(login).Like(mine)
	}
	s.Member("zoe").Comment(mine, strings.Repeat("<", 2000))
	ada.Do("PUT", "/blocks/troll").Want(204)
	s.send(1)
	wantTitles(t, "ada", device, "eve liked your post: mine", "zoe commented on your post: "+strings.Repeat("<", 200)+"…")
}

func TestAFailingDeviceIsTriedAgainAloneAndADeadOneIsDropped(t *testing.T) {
	s := embedded(t, app.Options{MembersOnly: true})
	working, failing, dead := s.Member("ada").TurnOnPush(), s.SignIn("ada").TurnOnPush(), s.SignIn("ada").TurnOnPush()
	failing.Status.Store(503)
	dead.Status.Store(410)
	s.Member("bob").Publish("news")
	s.send(1)
	failing.Status.Store(201)
	s.send(1)

	wantTitles(t, "the working one", working, "bob posted: news")
	wantTitles(t, "the failing one", failing, "bob posted: news", "bob posted: news")
	if left, err := s.Store.Devices(t.Context(), "ada"); len(left) != 2 || len(dead.Pushes()) != 1 {
		t.Errorf("%d devices are left (%v)", len(left), err)
	}
}

func TestEveryListenerOfALargeAudienceIsToldOnce(t *testing.T) {
	const listeners = 600
	s, device := embedded(t, app.Options{MembersOnly: true}), testenv.NewDevice(t)
	for i := range listeners {
		user := testenv.StoredUser(blog.Login(fmt.Sprint("user", i)))
		_, err := s.Store.CreateUser(t.Context(), user)
		testenv.Check(t, errors.Join(err, s.Push.Put(t.Context(), blog.Device{
			Login: user.Login, Kind: blog.GatewayDevice, Endpoint: device.Endpoint, PublicKey: device.PublicKey, Secret: device.Secret, Types: push.AllTypes, Policy: blog.PushAll,
		})))
	}
	s.Member("ada").Publish("news")
	s.send(1)
	device.Await(listeners)
	if s.Work.Stop(); len(device.Pushes()) != listeners {
		t.Errorf("%d pushes came", len(device.Pushes()))
	}
}

func TestAnAppSubscribesAsOnMastodon(t *testing.T) {
	s := embedded(t, app.Options{})
	ada, bob, registered, device := s.Member("ada"), s.Member("bob"), s.RegisterApp("Phone"), testenv.NewDevice(t)
	const path = "/api/v1/push/subscription"
	request := fmt.Appendf(nil, `{"subscription": {"endpoint": %q, "keys": {"p256dh": "%s=", "auth": "%s=="}}, "data": {"alerts": {"status": true, "favourite": false}}}`,
		device.Endpoint, device.PublicKey, device.Secret)
	ada.Connect(registered, "read write").Send("POST", path, "application/json", request).Want(403)
	phone := ada.Connect(registered, "read write push")
	phone.Get(path).Want(404)
	var subscription struct {
		Alerts    map[string]bool
		ServerKey string `json:"server_key"`
	}
	phone.Send("POST", path, "application/json", request).Want(200).Decode(&subscription)
	var relationship struct{ Notifying bool }
	var account struct{ ID string }
	phone.Get("/api/v1/accounts/lookup?acct=bob").Decode(&account)
	phone.Do("POST", "/api/v1/accounts/"+account.ID+"/follow", "notify", "true").Want(200).Decode(&relationship)
	bob.Like(ada.Publish("not wanted"))
	bob.Publish("wanted")
	s.send(2)

	wantTitles(t, "the app", device, "bob posted: wanted")
	got := device.Await(1)
	if !relationship.Notifying || !subscription.Alerts["status"] || got.SiteKey != subscription.ServerKey || got.Fields["notification_type"] != "status" ||
		"Bearer "+got.Fields["access_token"] != phone.Header.Get("Authorization") {
		t.Errorf("%+v and %+v gave %+v", relationship, subscription, got)
	}
	phone.Do("PUT", path, "data[alerts][mention]", "true").Want(200).Decode(&subscription)
	if subscription.Alerts["status"] || !subscription.Alerts["mention"] {
		t.Errorf("the alerts became %v", subscription.Alerts)
	}
	phone.Do("DELETE", path).Want(200)
	phone.Get(path).Want(404)
}

func TestByDefaultNoPushReachesAPrivateAddress(t *testing.T) {
	ada, device := apptest.Embedded(t, app.Options{}).Member("ada"), testenv.NewDevice(t)
	for _, endpoint := range []string{device.Endpoint, "https://10.1.2.3/push", "https://[::ffff:127.0.0.1]/", "http://example.com/", "file:///etc/passwd", ""} {
		ada.Do("POST", "/app/settings/push", "endpoint", endpoint, "p256dh", device.PublicKey, "auth", device.Secret).Want(400)
	}

	// A name passes for public until it is dialled.
	byName := blog.Device{Endpoint: strings.Replace(device.Endpoint, "127.0.0.1", "localhost", 1), PublicKey: device.PublicKey, Secret: device.Secret}
	key, err := webpush.KeyFrom("a secret")
	testenv.Check(t, err)
	if err := webpush.NewSender(nil).Send(t.Context(), key, byName, "", []byte("{}")); !errors.Is(err, webpush.ErrRefused) || len(device.Pushes()) > 0 {
		t.Errorf("sending gave %v", err)
	}
}

// BenchmarkPost times the answer to a post, which comes before its burst ends and any push is sent.
func BenchmarkPost(b *testing.B) {
	for _, subscribers := range []int{0, 10_000} {
		s := apptest.Embedded(b, app.Options{AllowedOutgoing: loopback})
		ada, picture := s.Member("ada"), testenv.Photo(b, 1, 1080, 720)
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) }))
		b.Cleanup(service.Close)
		keys := testenv.NewDevice(b)
		for i := range subscribers {
			user := testenv.StoredUser(blog.Login(fmt.Sprint("user", i)))
			_, err := s.Store.CreateUser(b.Context(), user)
			follow := testenv.Subscription(user.Login, "ada")
			testenv.Check(b, errors.Join(err, s.Store.AddEdge(b.Context(), follow), s.Store.AddEdge(b.Context(), follow.As(blog.Bell)), s.Push.Put(b.Context(), blog.Device{
				Login: user.Login, Kind: blog.GatewayDevice, Endpoint: service.URL, PublicKey: keys.PublicKey, Secret: keys.Secret, Types: push.AllTypes, Policy: blog.PushAll,
			})))
		}
		b.Run(fmt.Sprint("subscribers=", subscribers), func(b *testing.B) {
			for b.Loop() {
				ada.For(b).Upload(picture).Want(200)
			}
		})
	}
}
