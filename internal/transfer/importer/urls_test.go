package importer_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

// servePictures serves testenv.Picture at /{seed}/{any name}, after calling before.
func servePictures(t *testing.T, before func()) (*http.ServeMux, string) {
	mux := http.NewServeMux()
	mux.HandleFunc("/{seed}/{name}", func(w http.ResponseWriter, r *http.Request) {
		before()
		seed, _ := strconv.Atoi(r.PathValue("seed"))
		_, _ = w.Write(picture(seed))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return mux, server.URL
}

func listOf(t *testing.T, base string, count int) string {
	var list strings.Builder
	for seed := range count {
		fmt.Fprintf(&list, "%s/%d/a.png\n", base, seed)
	}
	return saved(t, "urls.txt", []byte(list.String()))
}

func TestListsAsPeopleSaveThemGiveTheSamePostsInOrder(t *testing.T) {
	_, base := servePictures(t, func() {})
	a, b := base+"/1/a.png", base+"/2/海 b.png?size=very large"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(a + "\r\n" + b + "\r\n")
		testenv.Check(t, err)
		return text
	}
	l, users := newLibrary(t), 0
	for name, list := range map[string]string{
		"clean":        a + "\n" + b + "\n",
		"no last line": a + "\n" + b,
		"CRLF, BOM":    "\ufeff" + a + "\r\n" + b + "\r\n",
		"CR":           a + "\r" + b + "\r",
		"UTF-16LE":     utf16(unicode.LittleEndian),
		"UTF-16BE":     utf16(unicode.BigEndian),
		"spaces":       "\n\n  " + a + " \t\n \n\u00a0" + b + "\u200b\n\n",
		"commented":    "# the trip\n" + a + "\n" + b,
		"quoted":       `"` + a + "\"\n<" + b + ">",
		"upper case":   "HTTP" + a[4:] + "\n" + b,
	} {
		users++
		login := l.SignUp(fmt.Sprint("user", users)).Login
		same(t, name, l.importAs(blog.Login(login), saved(t, "urls.txt", []byte(list))).String(), "2 posted, 0 skipped, 0 failed.\n")
		if posts := l.postsOf(login); posts[0].Pictures[0] != string(picture(2)) || posts[1].Pictures[0] != string(picture(1)) {
			t.Errorf("%s: the posts are not the list's pictures, in its order", name)
		}
	}
}

func TestEachFailedURLIsNamedWithoutItsCredentials(t *testing.T) {
	mux, base := servePictures(t, func() {})
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in") })
	mux.HandleFunc("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9999")
		_, _ = w.Write(picture(1))
	})
	mux.HandleFunc("/long", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(append(picture(1), make([]byte, blog.MaxUploadBytes)...))
	})
	mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == "secret" && r.FormValue("signature") == "secret" {
			http.Redirect(w, r, "/7/a.png", http.StatusFound)
		}
	})
	var lines []string
	for _, path := range []string{"/private", "/absent", "/page", "/dropped", "/cut", "/long"} {
		lines = append(lines, strings.Replace(base, "://", "://ada:secret@", 1)+path+"?signature=secret")
	}
	lines = append(lines, "ada:secret@127.0.0.1/a.png", base+"/1/caf\xe9.png")
	l := newLibrary(t)
	summary := l.importAs("ada", saved(t, "urls.txt", []byte(strings.Join(lines, "\n"))))
	l.wantPictures(7)
	same(t, "failed", reasons(summary.Failed), map[string]string{
		"absent":     "the server answered 404 Not Found",
		"page":       notAPicture,
		"dropped":    "EOF",
		"cut":        "the file is damaged or incomplete",
		"long":       tooLarge,
		"urls.txt:7": "the line is not a valid http:// or https:// URL",
		"urls.txt:8": "the line is not UTF-8; save the list as UTF-8",
	})
	if strings.Contains(summary.String(), "secret") {
		t.Errorf("credentials in:\n%s", summary)
	}
}

func TestAStalledDownloadIsGivenUp(t *testing.T) {
	mux, base := servePictures(t, func() {})
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/stalled", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(picture(1))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	l := newLibrary(t)
	l.config.Timeout = 100 * time.Millisecond
	const want = "not read within 100ms; try again, or raise --download-timeout"
	same(t, "failed", reasons(l.importAs("ada", base+"/silent", base+"/stalled").Failed), map[string]string{"silent": want, "stalled": want})
}

func TestATextWithNoURLIsAMistakeOnItsOwn(t *testing.T) {
	_, err := importer.Run(t.Context(), newLibrary(t).config, "ada", []string{saved(t, "notes.txt", []byte("milk\neggs\n"))})
	if err == nil || !strings.HasSuffix(err.Error(), "notes.txt: "+notASource) {
		t.Errorf("got %v", err)
	}
}

// peak records how many callers were inside at once.
type peak struct{ now, most atomic.Int64 }

func (p *peak) enter() {
	now := p.now.Add(1)
	for most := p.most.Load(); now > most && !p.most.CompareAndSwap(most, now); {
		most = p.most.Load()
	}
}

func TestDownloadsRunTogetherUpToTheirBound(t *testing.T) {
	l := newLibrary(t)
	var downloads peak
	full, release := context.WithTimeout(t.Context(), time.Minute)
	defer release()
	_, base := servePictures(t, func() {
		defer downloads.now.Add(-1)
		if downloads.enter(); downloads.most.Load() == int64(l.config.Downloads) {
			release()
		}
		<-full.Done()
	})
	same(t, "posted", l.importAs("ada", listOf(t, base, 20)).Posted, 20)
	same(t, "downloads at once", downloads.most.Load(), int64(l.config.Downloads))
}

// heldPosts records how many pictures are between the start of their decode and the end of their write.
type heldPosts struct {
	*post.Service
	held peak
}

func (h *heldPosts) Prepare(ctx context.Context, author blog.Login, draft post.Draft) (*post.Prepared, error) {
	h.held.enter()
	return h.Service.Prepare(ctx, author, draft)
}

func (h *heldPosts) Insert(ctx context.Context, made *blog.Post, files []blog.File) error {
	defer h.held.now.Add(-1)
	return h.Service.Insert(ctx, made, files)
}

func TestAFastSourceWaitsForMemory(t *testing.T) {
	l := newLibrary(t)
	_, base := servePictures(t, func() {})
	posts := &heldPosts{Service: l.Posts}
	l.config.Posts, l.config.Memory = posts, int64(len(picture(0)))*5/2
	same(t, "posted", l.importAs("ada", listOf(t, base, 20)).Posted, 20)
	if most := posts.held.most.Load(); most > 2 {
		t.Errorf("%d pictures were held at once, in memory for 2", most)
	}
}

func TestAListOverTheLimitIsRefused(t *testing.T) {
	list := saved(t, "urls.csv", []byte("url\nhttp://127.0.0.1:1/a.png"+strings.Repeat("\n", 64<<20)))
	_, err := importer.Run(t.Context(), newLibrary(t).config, "ada", []string{list})
	if !strings.HasSuffix(fmt.Sprint(err), "the list is over 64 MiB; split it") {
		t.Errorf("got %v", err)
	}
}
