package e2e_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

const authoritiesFile = "/etc/ssl/certs/ca-certificates.crt"

func TestFederationWithRealServers(t *testing.T) {
	skipUnlessLong(t)
	t.Parallel()
	network := testenv.OwnLoopback(t)
	if network == nil {
		return
	}
	hosts := []byte("127.0.0.1 localhost\n")
	for i, host := range peerHosts {
		hosts = fmt.Appendf(hosts, "127.0.0.%d %s\n", 2+i, host)
	}
	network.Overlay("/etc/hosts", hosts)
	network.Overlay(authoritiesFile, testenv.TestAuthority().PEM)
	// The programs are to trust that file, and to call one another directly.
	for _, name := range []string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"} {
		testenv.Check(t, os.Unsetenv(name))
	}
	here := startSite(t, peerHosts[0])
	for login, start := range map[string]func(*testing.T) peer{
		"with-img2web": func(t *testing.T) peer { return &sitePeer{Client: startSite(t, peerHosts[1]).SignUp("tess")} },
		"with-snac":    func(t *testing.T) peer { return startSnac(t) },
		"с-федифай":    func(t *testing.T) peer { return startFedify(t) },
	} {
		t.Run(login, func(t *testing.T) {
			t.Parallel()
			member, other := here.For(t).SignUp(login), start(t)
			followBothWays(t, member, other)
			passOurPost(t, member, other)
			passTheirPost(t, member, other)
			other.unfollow()
			member.Do("POST", "/unsubscribe", "username", other.address()).Want(200)
			testenv.Eventually(t, "both to stop following", func() bool { return related(member, "followers") == "" && other.stored().Followers == 0 })
		})
	}
}

func related(member *testenv.Client, list string) string {
	return member.Get("/users/" + url.PathEscape(member.Login) + "/" + list).Logins()
}

func followBothWays(t *testing.T, member *testenv.Client, other peer) {
	other.follow(member.Get("/move").Object().Text("address"))
	member.Do("POST", "/subscribe", "username", other.address()).Want(202)
	testenv.Eventually(t, "their follow", func() bool { return related(member, "followers") == other.address() })
	testenv.Eventually(t, "ours", func() bool {
		return related(member, "subscriptions") == other.address() && other.stored().Followers == 1
	})
}

// reactionsTo returns the text of each comment on a post, and who has liked and reposted it.
func reactionsTo(member *testenv.Client, post testenv.Post) string {
	var comments []struct{ Text string }
	member.Get(post.Path() + "/comments").Want(200).Decode(&comments)
	return fmt.Sprint(comments, member.Get(post.Path()+"/likes").Logins(), " ", member.Get(post.Path()+"/reposts").Logins())
}

func passOurPost(t *testing.T, member *testenv.Client, other peer) {
	post := postTwo(member, "our post")
	testenv.Eventually(t, "our post there", func() bool { return other.stored().with("our post") != "" })
	id := other.stored().with("our post")
	note := other.stored().Notes[id]
	if !slices.Equal(note.Alts, []string{"alt 1", "alt 2"}) || !bytes.Equal(member.At("").Get(note.Pictures[1]).Body, testenv.Picture(2)) {
		t.Errorf("they stored %+v", note)
	}
	member.Do("PATCH", post.Path(), "caption", "our edit").Want(200)
	testenv.Eventually(t, "our edit there", func() bool { return other.stored().with("our edit") == id })
	other.react(id)
	testenv.Eventually(t, "their reactions here", func() bool {
		return strings.HasSuffix(reactionsTo(member, post), "their reply}]"+other.address()+" "+other.address())
	})
	member.Do("DELETE", post.Path()).Want(204)
	testenv.Eventually(t, "our deletion there", func() bool { return other.stored().with("our edit") == "" })
}

func passTheirPost(t *testing.T, member *testenv.Client, other peer) {
	feedIs := func(want string) func() bool { return func() bool { return member.Get("/feed").Captions() == want } }
	other.post("their post")
	testenv.Eventually(t, "their post here", feedIs("their post"))
	post := member.Get("/feed").Posts()[0]
	if len(post.Images) != 2 || post.Images[1].Alt != "alt 2" || !bytes.Equal(post.Inline, testenv.Picture(1)) {
		t.Errorf("we stored %+v", post.Images)
	}
	other.edit("their edit")
	testenv.Eventually(t, "their edit here", feedIs("their edit"))
	member.Comment(post, "our reply")
	member.Like(post)
	member.Do("PUT", post.Path()+"/repost").Want(204)
	testenv.Eventually(t, "our reactions there", func() bool {
		kept := other.stored()
		return kept.Notes[kept.with("our reply")].Parent != "" && kept.Likes == 1 && kept.Reposts == 1
	})
	other.remove()
	testenv.Eventually(t, "their deletion here", feedIs(""))
}

// trustingPeers is the environment of a server that takes the certificates of a test's peers.
func trustingPeers(t *testing.T) []string {
	path := filepath.Join(t.TempDir(), "authorities.pem")
	testenv.Check(t, os.WriteFile(path, testenv.TestAuthority().PEM, 0o600))
	return []string{"SSL_CERT_FILE=" + path}
}

func TestAKilledServerLosesNoDeliveryAndDuplicatesNothing(t *testing.T) {
	skipUnlessLong(t)
	t.Parallel()
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		const servers, rounds = 12, 4
		address := testenv.FreeAddress(t)
		site := "https://" + address
		server := testenv.NewServer(t, append(flags, "--federation", "on", "--public-url", site, "--allow-outgoing", "127.0.0.0/8")...)
		server.Env = trustingPeers(t)
		testenv.ServeTLS(t, address, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Start().Address}))
		ada := server.SignUp("ada")
		id := server.Get("/.well-known/webfinger?resource=acct:ada@" + address).Object().One("links").ID()
		var fans []*testenv.Person
		for range servers {
			fan := testenv.StartPeer(t, 2).Person("fan")
			fan.Send(site, fan.Activity("Follow", id)).Want(202)
			// The answer is slow, so that a kill falls between a delivery and its record.
			fan.Handle("/inbox", func(w http.ResponseWriter, r *http.Request) {
				fan.Take(w, r)
				time.Sleep(50 * time.Millisecond)
			})
			fans = append(fans, fan)
		}
		testenv.Eventually(t, "the followers", func() bool { return len(ada.Get("/users/ada/followers?limit=99").Posts()) == servers })
		first := ada.Publish("first")
		note := strings.Replace(id, "users", "posts", 1) + "/" + first.ID
		for round := range rounds {
			ada.Publish(fmt.Sprint("round ", round))
			reply := fans[round].Note(fmt.Sprint("reply ", round))
			reply["inReplyTo"], reply["attachment"] = note, nil
			fans[round].Send(site, fans[round].Activity("Create", reply)).Want(202)
			time.Sleep(time.Duration(round) * 15 * time.Millisecond)
			server.Kill()
			server.Start()
		}
		for _, fan := range fans {
			// A delivery may come twice, and must then have one id, by which a server knows it.
			notes, activities := map[string]bool{}, map[string]bool{}
			testenv.Eventually(t, "every post at "+fan.Host, func() bool {
				for _, created := range fan.Taken("Create") {
					notes[created.One("object").Text("content")], activities[created.ID()] = true, true
				}
				return len(notes) == rounds+1
			})
			if len(activities) != rounds+1 {
				t.Errorf("%s got %d activities for %d posts", fan.Host, len(activities), rounds+1)
			}
		}
		testenv.Eventually(t, "each reply once", func() bool { return strings.Count(reactionsTo(ada, first), "reply") == rounds })
	})
}
