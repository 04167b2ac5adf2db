package testenv

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Password is that of every account that SignUp makes.
const Password = "correct horse"

// Client calls a site as one caller. Its methods are safe to call concurrently.
type Client struct {
	URL    string
	Login  string
	Header http.Header
	// Inspect, if set, sees every exchange.
	Inspect func(*http.Request, *Response)

	t    testing.TB
	http *http.Client
}

// NewClient returns a stranger to the site at baseURL.
func NewClient(t testing.TB, baseURL string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 1024}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{URL: baseURL, Header: http.Header{}, t: t, http: &http.Client{
		Transport:     transport,
		Timeout:       2 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Through returns a copy that connects in another way.
func (c *Client) Through(transport http.RoundTripper) *Client {
	copied, client := *c, *c.http
	client.Transport, copied.http = transport, &client
	return &copied
}

// With returns a copy that also sends a header.
func (c *Client) With(name, value string) *Client {
	copied := c.For(c.t)
	copied.Header.Set(name, value)
	return copied
}

// For returns a copy that reports to another test.
func (c *Client) For(t testing.TB) *Client {
	copied := *c
	copied.t, copied.Header = t, maps.Clone(c.Header)
	return &copied
}

// At returns a copy that calls another instance.
func (c *Client) At(baseURL string) *Client {
	copied := c.For(c.t)
	copied.URL = baseURL
	return copied
}

// Response is a whole answer. Its Status is 0, and Err says why, if there was none.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	Err    error

	t    testing.TB
	what string
}

// Open sends a request and leaves its answer to be read.
func (c *Client) Open(method, path, contentType string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = c.Header.Clone()
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	return c.http.Do(request)
}

// Send sends a request with a body as it is.
func (c *Client) Send(method, path, contentType string, body []byte) *Response {
	c.t.Helper()
	response := &Response{t: c.t, what: method + " " + path[:min(len(path), 200)]}
	raw, err := c.Open(method, path, contentType, bytes.NewReader(body))
	if response.Err = err; err != nil {
		return response
	}
	defer raw.Body.Close()
	if response.Body, response.Err = io.ReadAll(raw.Body); response.Err != nil {
		return response
	}
	response.Status, response.Header = raw.StatusCode, raw.Header
	if c.Inspect != nil {
		c.Inspect(raw.Request, response)
	}
	return response
}

// Do sends a urlencoded form of names and values in turn, if there are any.
func (c *Client) Do(method, path string, pairs ...string) *Response {
	c.t.Helper()
	if len(pairs) == 0 {
		return c.Send(method, path, "", nil)
	}
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Add(pairs[i], pairs[i+1])
	}
	return c.Send(method, path, "application/x-www-form-urlencoded", []byte(form.Encode()))
}

// SendFile sends a multipart form of one field.
func (c *Client) SendFile(method, path, field string, file []byte) *Response {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	Check(c.t, form.WriteField(field, string(file)))
	Check(c.t, form.Close())
	return c.Send(method, path, form.FormDataContentType(), body.Bytes())
}

// Get sends a GET.
func (c *Client) Get(path string) *Response {
	c.t.Helper()
	return c.Do(http.MethodGet, path)
}

// Want ends the test unless the answer has the status.
func (r *Response) Want(status int) *Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d: %.300s (error: %v)", r.what, r.Status, status, r.Body, r.Err)
	}
	return r
}

// WantProblem ends the test unless the answer is that error. It returns the detail.
func (r *Response) WantProblem(status int, code string) string {
	r.t.Helper()
	var problem struct{ Code, Detail string }
	if r.Want(status).Decode(&problem); problem.Code != code || problem.Detail == "" {
		r.t.Fatalf("%s: got %s, want code %s with a detail", r.what, r.Body, code)
	}
	return problem.Detail
}

// Decode reads the body as JSON.
func (r *Response) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, into); err != nil {
		r.t.Fatalf("%s: %v in %.300s", r.what, err, r.Body)
	}
}

// Link returns the URL of a relation in the Link header, or "".
func (r *Response) Link(relation string) string {
	if match := regexp.MustCompile(`<([^>]*)>; rel="` + relation + `"`).FindStringSubmatch(strings.Join(r.Header["Link"], ",")); match != nil {
		return match[1]
	}
	return ""
}

// Post is a post or a feed item as the API sends it.
type Post struct {
	Login, ID, Caption  string
	Visibility, Warning string
	Sensitive, Pending  bool
	EditedAt            string    `json:"edited_at"`
	PostedAt            time.Time `json:"posted_at"`
	Inline              []byte    `json:"image_binary_format"`
	Images              []struct {
		URL, Alt, BlurHash string
		ThumbnailURL       string `json:"thumbnail_url"`
		ContentType        string `json:"content_type"`
		Width, Height      int
		Sizes              []struct {
			Width, Height int
			URL           string
		}
		Details map[string]any
		Video   struct {
			URL         string
			ContentType string `json:"content_type"`
			Seconds     float64
			Live        bool
		}
	}
}

// Path is the post's own route.
func (p Post) Path() string { return "/posts/" + url.PathEscape(p.Login) + "/" + p.ID }

// Post reads a successful answer as a post.
func (r *Response) Post() (post Post) {
	r.t.Helper()
	r.Want(http.StatusOK).Decode(&post)
	return post
}

// Posts reads a successful answer as a page.
func (r *Response) Posts() (posts []Post) {
	r.t.Helper()
	r.Want(http.StatusOK).Decode(&posts)
	return posts
}

// Captions reads a page as its captions, joined by spaces.
func (r *Response) Captions() string {
	r.t.Helper()
	var captions []string
	for _, post := range r.Posts() {
		captions = append(captions, post.Caption)
	}
	return strings.Join(captions, " ")
}

// Logins reads a list of users as their logins, joined by spaces.
func (r *Response) Logins() string {
	r.t.Helper()
	var logins []string
	for _, user := range r.Posts() {
		logins = append(logins, user.Login)
	}
	return strings.Join(logins, " ")
}

// SignUp makes an account, in either auth mode, and returns its caller.
func (c *Client) SignUp(login string) *Client {
	c.t.Helper()
	return c.session(c.Do(http.MethodPost, "/users", "login", login, "password", Password).Want(http.StatusCreated))
}

// SignIn returns the caller of a new session.
func (c *Client) SignIn(login string) *Client {
	c.t.Helper()
	return c.session(c.Do(http.MethodPost, "/login", "login", login, "password", Password).Want(http.StatusOK))
}

func (c *Client) session(answer *Response) *Client {
	var session struct{ Login, Token string }
	answer.Decode(&session)
	caller := c.With("Authorization", "Bearer "+session.Token)
	if session.Token == "" {
		caller = c.With("X-Forwarded-User", session.Login)
	}
	caller.Login = session.Login
	return caller
}

// Upload sends an image as a post, with more names and values.
func (c *Client) Upload(image []byte, pairs ...string) *Response {
	c.t.Helper()
	return c.Do(http.MethodPost, "/post", append([]string{"image_binary_format", base64.StdEncoding.EncodeToString(image)}, pairs...)...)
}

// Publish posts a small picture.
func (c *Client) Publish(caption string) Post {
	c.t.Helper()
	return c.Upload(Picture(0), "caption", caption).Post()
}

// Subscribe subscribes to authors.
func (c *Client) Subscribe(authors ...string) {
	c.t.Helper()
	for _, author := range authors {
		c.Do(http.MethodPost, "/subscribe", "username", author).Want(http.StatusOK)
	}
}

// Like likes a post.
func (c *Client) Like(post Post) {
	c.t.Helper()
	c.Do(http.MethodPut, post.Path()+"/like").Want(http.StatusNoContent)
}

// Comment comments on a post, and returns the comment's id.
func (c *Client) Comment(post Post, text string) string {
	c.t.Helper()
	var comment struct{ ID string }
	c.Do(http.MethodPost, post.Path()+"/comments", "text", text).Want(http.StatusCreated).Decode(&comment)
	return comment.ID
}

// SetAvatar makes an image the caller's avatar, and returns its address.
func (c *Client) SetAvatar(image []byte) string {
	c.t.Helper()
	profile := "/users/" + url.PathEscape(c.Login)
	c.Send(http.MethodPut, profile+"/avatar", "application/octet-stream", image).Want(http.StatusNoContent)
	var shown struct {
		URL string `json:"avatar_url"`
	}
	c.Get(profile).Want(http.StatusOK).Decode(&shown)
	return shown.URL
}
