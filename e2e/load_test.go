package e2e_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/img2web/img2web/internal/testenv"
)

func savedAs(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	testenv.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

type loadedProfile struct {
	DisplayName              string `json:"display_name"`
	Private                  bool
	Followers, Subscriptions int
}

func profileOf(c *testenv.Client, login string) (profile loadedProfile) {
	c.Get("/users/" + login).Want(http.StatusOK).Decode(&profile)
	return profile
}

func keyOf(t testing.TB, server *testenv.Server, flags []string) *testenv.Client {
	key, err := testenv.Command(t, append([]string{"key", "add", "backend"}, flags...)...).Output()
	testenv.Check(t, err)
	return server.With("Authorization", "Bearer "+strings.TrimSuffix(string(key), "\n"))
}

func TestLoadReadsCSVAsSpreadsheetsSaveIt(t *testing.T) {
	t.Parallel()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("login\tid\tdisplay_name\tprivate\r\nзоя\t007\tZoë, Z.\tTRUE\r\n")
	testenv.Check(t, err)
	for name, text := range map[string]string{
		"clean":                       "login,id,display_name,private\nзоя,007,\"Zoë, Z.\",true",
		"with a title and semicolons": "\ufeffOur members;;;\r\n;;;\r\nPrivate; Display Name ;Login;ID\r\n\r\nYes;Zoë, Z.; @Зоя ;007\r\n;;;\r\n",
		"from an old Mac":             "Members\rlogin,id,display-name,private\rзоя,007,\"Zoë, Z.\",1\r",
		"in UTF-16":                   wide,
	} {
		t.Run(name, func(t *testing.T) {
			flags := []string{"--data", t.TempDir()}
			testenv.Run(t, append([]string{"load", "--users", savedAs(t, "users.csv", text)}, flags...)...)
			server := testenv.Serve(t, flags...)
			if got := profileOf(server.Client, "зоя"); got != (loadedProfile{DisplayName: "Zoë, Z.", Private: true}) {
				t.Errorf("got %+v", got)
			}
			wantText(t, string(keyOf(t, server, flags).Get("/bindings?id=007").Body), `"зоя"`)
		})
	}
}

func TestLoadNamesBadRowsAndShowsOnARunningSiteAtOnce(t *testing.T) {
	t.Parallel()
	users := savedAs(t, "users.csv", "Members\nlogin,id,display_name,private\nada,1,Ada,\nbob,2,,yes\nno good,3,,\ncy,1,,\ndee,1.23457E+18,,\nel,5,,maybe\nfay,6,Ren\xe9e,\ngil,7,Gil, G.,no\neve,8,,\nADA,1,Again,\n")
	follows := savedAs(t, "follows.csv", "followee;follower\nbob;ada\nbob;eve\nada;nobody\neve;max\nBob;Ada\n")
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		receiver := testenv.StartReceiver(t)
		server := testenv.Serve(t, flags...)
		key, eve := keyOf(t, server, flags), server.SignUp("eve")
		server.SignUp("max").Do("PUT", "/blocks/eve").Want(http.StatusNoContent)
		eve.Get("/feed").Want(http.StatusOK)
		for range 2 {
			args := []string{"load", "--users", users, "--follows", follows, "--webhook", receiver.URL, "--webhook-secret", testenv.WebhookSecret}
			command := testenv.Command(t, append(args, flags...)...)
			output, _ := command.CombinedOutput()
			wantText(t, string(output), "users.csv, line 5: ", `line 6: that id is bound to "ada"`, "line 7: a spreadsheet has rounded", "line 8: private must be",
				"line 9: it is not in UTF-8", "line 10: it has more cells", `line 11: "eve" is here already`, `follows.csv, line 4: there is no user "nobody"`,
				"line 5: one of", "Loaded 3 users", "Loaded 3 follows", "9 rows were left out")
			if code := command.ProcessState.ExitCode(); code != 1 {
				t.Errorf("it exited with %d", code)
			}
		}
		key.Upload(testenv.Picture(0), "login", "bob", "caption", "private").Post()
		got := fmt.Sprint(eve.Get("/feed").Captions(), profileOf(key, "bob"), profileOf(key, "ada"), key.Get("/notifications?login=bob").Logins(), receiver.Tries.Load())
		if want := fmt.Sprint("private", loadedProfile{Private: true, Followers: 2}, loadedProfile{DisplayName: "Ada", Subscriptions: 1}, "", 0); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

// socialGraph has each user follow ten others, the first few far more often than the rest. Its rows are shuffled.
type socialGraph struct {
	usersFile, followsFile string
	followers              []int
	follows                [][]int
}

func newSocialGraph(t testing.TB, users int) socialGraph {
	random, g := rand.New(rand.NewPCG(1, 2)), socialGraph{followers: make([]int, users), follows: make([][]int, users)}
	people, rows := []string{"login,id,display_name"}, []string{}
	for user := range users {
		people = append(people, fmt.Sprintf("user%d,id-%d,Person %d", user, user, user))
		for len(g.follows[user]) < 10 {
			if other := int(float64(users) * random.Float64() * random.Float64() * random.Float64()); other != user && !slices.Contains(g.follows[user], other) {
				g.follows[user], rows = append(g.follows[user], other), append(rows, fmt.Sprintf("user%d,user%d", user, other))
				g.followers[other]++
			}
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	g.usersFile, g.followsFile = savedAs(t, "users.csv", strings.Join(people, "\n")), savedAs(t, "follows.csv", "follower,followee\n"+strings.Join(rows, "\n"))
	return g
}

// killPartway kills a load when it first shows its progress.
func killPartway(t testing.TB, load *exec.Cmd) {
	printed, err := load.StderrPipe()
	testenv.Check(t, err)
	testenv.Check(t, load.Start())
	for lines := bufio.NewScanner(printed); lines.Scan() && !strings.HasSuffix(lines.Text(), "so far"); {
		t.Log(lines.Text())
	}
	testenv.Check(t, load.Process.Kill())
	if load.Wait() == nil {
		t.Fatal("the load ended before it was killed")
	}
}

// check compares the numbers and the feeds of a hundred users with the graph.
func (g socialGraph) check(t testing.TB, flags []string) {
	key := keyOf(t, testenv.Serve(t, flags...), flags)
	for author := range 3 {
		key.Upload(testenv.Picture(0), "login", fmt.Sprint("user", author), "caption", fmt.Sprint(author)).Post()
	}
	for user := 0; user < len(g.follows); user += len(g.follows) / 100 {
		login, want := fmt.Sprint("user", user), []string{}
		if got := profileOf(key, login); got.Followers != g.followers[user] || got.Subscriptions != 10 {
			t.Errorf("%s has %+v, want %d followers", login, got, g.followers[user])
		}
		for author := 2; author >= 0; author-- {
			if slices.Contains(g.follows[user], author) {
				want = append(want, fmt.Sprint(author))
			}
		}
		if got := key.Get("/feed?images=links&login=" + login).Captions(); got != strings.Join(want, " ") {
			t.Errorf("the feed of %s has %q, want %q", login, got, want)
		}
	}
}

func TestAKilledLoadGoesOnWhereItWas(t *testing.T) {
	t.Parallel()
	graph, flags := newSocialGraph(t, 1000), testenv.CassandraFlags(testenv.Keyspace(t))
	testenv.Run(t, append([]string{"load", "--users", graph.usersFile}, flags...)...)
	load := append([]string{"load", "--follows", graph.followsFile}, flags...)
	killPartway(t, testenv.Command(t, load...))
	wantText(t, testenv.Run(t, load...), "Loaded 10,000 follows", "An earlier run had done the first")
	graph.check(t, flags)
}

// BenchmarkLoad kills each of its two loads once, and times the run that goes on.
func BenchmarkLoad(b *testing.B) {
	const users = 100_000
	graph, flags := newSocialGraph(b, users), testenv.CassandraFlags(testenv.Keyspace(b))
	for _, step := range []struct {
		kind, file string
		rows       int
	}{{"users", graph.usersFile, users}, {"follows", graph.followsFile, 10 * users}} {
		args := append([]string{"load", "--" + step.kind, step.file}, flags...)
		killPartway(b, testenv.Command(b, args...))
		took := costOf(b, args...)
		_, summary, _ := strings.Cut(took.output, "Loaded")
		b.Log("Loaded" + summary)
		b.ReportMetric(float64(step.rows)/took.seconds, step.kind+"/s")
		b.ReportMetric(took.peakMiB, step.kind+"-MiB")
	}
	graph.check(b, flags)
}
