package e2e_test

import (
	"bytes"
	"crypto/md5"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/testenv"
)

// peer is one person on a real server, which a test drives in that server's own way. They have one post, with two pictures.
type peer interface {
	address() string
	follow(address string)
	unfollow()
	post(caption string)
	edit(caption string)
	remove()
	// react replies to a note, likes it and reposts it.
	react(id string)
	stored() peerStore
}

// peerStore is what a peer has kept. Likes and Reposts are of its own post, and Notes are by their ids.
type peerStore struct {
	Followers, Likes, Reposts int
	Notes                     map[string]peerNote
}

type peerNote struct {
	Content, Parent string
	Alts, Pictures  []string
}

// with returns the id of the note that has a text, or "".
func (s peerStore) with(text string) string {
	for id, note := range s.Notes {
		if strings.Contains(note.Content, text) {
			return id
		}
	}
	return ""
}

// peerHosts are at 127.0.0.2 and on.
var peerHosts = []string{"here.example.test", "there.example.test", "snac.example.test", "fedify.example.test"}

// publish puts a server behind its name, by HTTPS.
func publish(t *testing.T, host, address string) *testenv.Client {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy.Transport = &http.Transport{DisableKeepAlives: true} // snac closes a connection without saying so.
	testenv.ServeTLS(t, fmt.Sprintf("127.0.0.%d:443", 2+slices.Index(peerHosts, host)), proxy)
	return testenv.NewClient(t, "https://"+host).Through(testenv.TestAuthority().Transport(t))
}

func startSite(t *testing.T, host string) *testenv.Client {
	return publish(t, host, testenv.Serve(t, "--federation", "on", "--public-url", "https://"+host, "--allow-outgoing", "127.0.0.0/8").Address)
}

func postTwo(author *testenv.Client, caption string) testenv.Post {
	return author.Upload(testenv.Picture(1), "image_binary_format", base64.StdEncoding.EncodeToString(testenv.Picture(2)),
		"caption", caption, "alt", "alt 1", "alt", "alt 2").Post()
}

type sitePeer struct {
	*testenv.Client
	followed string
	own      testenv.Post
}

func (p *sitePeer) address() string  { return p.Login + "@" + peerHosts[1] }
func (p *sitePeer) unfollow()        { p.Do("POST", "/unsubscribe", "username", p.followed).Want(200) }
func (p *sitePeer) post(text string) { p.own = postTwo(p.Client, text) }
func (p *sitePeer) edit(text string) { p.Do("PATCH", p.own.Path(), "caption", text).Want(200) }
func (p *sitePeer) remove()          { p.Do("DELETE", p.own.Path()).Want(204) }

func (p *sitePeer) follow(address string) {
	p.followed = address
	p.Do("POST", "/subscribe", "username", address).Want(202)
}

func (p *sitePeer) react(string) {
	theirs := p.Get("/feed").Posts()[0]
	p.Comment(theirs, "their reply")
	p.Like(theirs)
	p.Do("PUT", theirs.Path()+"/repost").Want(204)
}

func (p *sitePeer) stored() peerStore {
	kept := peerStore{Followers: len(p.Get("/users/" + p.Login + "/followers").Posts()), Notes: map[string]peerNote{}}
	var statuses []testenv.Object
	p.Get("/api/v1/timelines/home").Want(200).Decode(&statuses)
	for _, status := range statuses {
		note := peerNote{Content: status.Text("content")}
		for _, file := range status.All("media_attachments") {
			note.Alts, note.Pictures = append(note.Alts, file.Text("description")), append(note.Pictures, file.Text("url"))
		}
		if kept.Notes[status.Text("uri")] = note; status.One("account").Text("acct") != p.Login || status["reblog"] != nil {
			continue
		}
		kept.Likes, kept.Reposts = status.Number("favourites_count", 9), status.Number("reblogs_count", 9)
		for _, reply := range p.Get("/api/v1/statuses/" + status.ID() + "/context").Object().All("descendants") {
			kept.Notes[reply.Text("uri")] = peerNote{Content: reply.Text("content"), Parent: status.Text("uri")}
		}
	}
	return kept
}

type fedifyPeer struct{ *testenv.Client }

func startFedify(t *testing.T) fedifyPeer {
	installed, dir, address := os.Getenv("IMG2WEB_TEST_FEDIFY"), t.TempDir(), testenv.FreeAddress(t)
	script, picture := filepath.Join(dir, "peer.mjs"), filepath.Join(dir, "picture.png")
	testenv.Check(t, errors.Join(
		os.Symlink(filepath.Join(installed, "node_modules"), filepath.Join(dir, "node_modules")),
		os.WriteFile(script, testenv.ReadFile(t, testenv.Path("e2e", "testdata", "fedify_peer.mjs")), 0o600), os.WriteFile(picture, testenv.Picture(1), 0o600),
	))
	_, port, _ := strings.Cut(address, ":")
	server := testenv.NewProcess(t, address, filepath.Join(installed, "node", "bin", "node"), script, "https://"+peerHosts[3], port, picture)
	server.Env = []string{"NODE_EXTRA_CA_CERTS=" + authoritiesFile}
	return fedifyPeer{publish(t, peerHosts[3], server.Start().Address)}
}

func (p fedifyPeer) control(name, with string) *testenv.Response {
	return p.Get("/control/" + name + "?with=" + url.QueryEscape(with)).Want(200)
}

func (fedifyPeer) address() string         { return "fay@" + peerHosts[3] }
func (p fedifyPeer) follow(address string) { p.control("follow", address) }
func (p fedifyPeer) unfollow()             { p.control("unfollow", "") }
func (p fedifyPeer) post(text string)      { p.control("post", text) }
func (p fedifyPeer) edit(text string)      { p.control("edit", text) }
func (p fedifyPeer) remove()               { p.control("remove", "") }
func (p fedifyPeer) react(id string)       { p.control("react", id) }

func (p fedifyPeer) stored() (kept peerStore) {
	p.control("stored", "").Decode(&kept)
	return kept
}

// snacPeer is driven through its Mastodon API. It answers before it verifies, so what it stored is read from its folder.
type snacPeer struct {
	*testenv.Client
	pages         *testenv.Client
	t             *testing.T
	dir           string
	followed, own testenv.Object
}

func startSnac(t *testing.T) *snacPeer {
	dir, address, snac := filepath.Join(t.TempDir(), "snac"), testenv.FreeAddress(t), testenv.Tool(t, "snac")
	run := func(input string, args ...string) []byte {
		command := exec.CommandContext(t.Context(), snac, args...)
		command.Stdin = strings.NewReader(input)
		output, err := command.Output()
		testenv.Check(t, err)
		return output
	}
	run(strings.Replace(address, ":", "\n", 1)+"\n"+peerHosts[2]+"\n\n\n", "init", dir)
	password := regexp.MustCompile(`password is (\S+)`).FindSubmatch(run("", "adduser", dir, "sam"))[1]
	server := testenv.NewProcess(t, address, snac, "httpd", dir)
	server.Env = []string{"DEBUG=1"}
	stranger := publish(t, peerHosts[2], server.Start().Address)
	token := stranger.Do("POST", "/oauth/x-snac-get-token", "login", "sam", "passwd", string(password)).Want(200).Body
	pages := stranger.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString(append([]byte("sam:"), password...)))
	return &snacPeer{pages: pages, Client: stranger.With("Authorization", "Bearer "+strings.TrimSpace(string(token))), t: t, dir: dir}
}

func (p *snacPeer) call(method, path string, fields testenv.Object) testenv.Object {
	body, _ := json.Marshal(fields)
	return p.Send(method, "/api/v1"+path, "application/json", body).Object()
}

func (p *snacPeer) press(path string) { p.Do("POST", "/api/v1"+path).Want(200) }

func (*snacPeer) address() string { return "sam@" + peerHosts[2] }
func (p *snacPeer) unfollow() {
	p.press("/accounts/" + p.followed.ID() + "/unfollow")
}

// remove uses its pages, since its Mastodon API has no deletion.
func (p *snacPeer) remove() {
	p.pages.Do("POST", "/sam/admin/action", "id", p.own.Text("uri"), "action", "Delete").Want(303)
}

func (p *snacPeer) follow(address string) {
	p.followed = p.Get("/api/v2/search?resolve=true&type=accounts&q=@" + address).Object().One("accounts")
	p.press("/accounts/" + p.followed.ID() + "/follow")
}

func (p *snacPeer) post(text string) {
	var ids []string
	for n := 1; n <= 2; n++ {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, err := form.CreateFormFile("file", fmt.Sprint(n, ".png"))
		testenv.Check(p.t, err)
		_, err = file.Write(testenv.Picture(n))
		testenv.Check(p.t, errors.Join(err, form.WriteField("description", fmt.Sprint("alt ", n)), form.Close()))
		ids = append(ids, p.Send("POST", "/api/v1/media", form.FormDataContentType(), body.Bytes()).Object().ID())
	}
	p.own = p.call("POST", "/statuses", testenv.Object{"status": text, "media_ids": ids, "visibility": "public"})
}

func (p *snacPeer) edit(text string) {
	p.call("PUT", "/statuses/"+p.own.ID(), testenv.Object{"status": text})
}

func (p *snacPeer) react(id string) {
	var statuses []testenv.Object
	p.Get("/api/v1/timelines/home").Want(200).Decode(&statuses)
	theirs := statuses[slices.IndexFunc(statuses, func(status testenv.Object) bool { return status.Text("uri") == id })].ID()
	p.call("POST", "/statuses", testenv.Object{"status": "their reply", "in_reply_to_id": theirs, "visibility": "public"})
	p.press("/statuses/" + theirs + "/favourite")
	p.press("/statuses/" + theirs + "/reblog")
}

func (p *snacPeer) stored() peerStore {
	files := func(pattern string) []string {
		paths, err := filepath.Glob(filepath.Join(p.dir, pattern))
		testenv.Check(p.t, err)
		return paths
	}
	own := fmt.Sprintf("object/*/%x", md5.Sum([]byte(p.own.Text("uri"))))
	kept := peerStore{Followers: len(files("user/sam/followers/*.json")), Likes: len(files(own + "_l.idx")), Reposts: len(files(own + "_a.idx")), Notes: map[string]peerNote{}}
	for _, path := range files("user/sam/private/*.json") {
		data, _ := os.ReadFile(path) // It may have just gone, or be half written.
		object, _ := activitypub.Parse(data)
		note := peerNote{Content: object.Text("content"), Parent: object.Text("inReplyTo")}
		for _, file := range object.All("attachment") {
			note.Alts, note.Pictures = append(note.Alts, file.Text("name")), append(note.Pictures, file.Text("url"))
		}
		kept.Notes[object.ID()] = note
	}
	return kept
}
