package mastodon_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/testenv"
)

// required has the fields without which some real app fails, each as name:kind. A kind is
// text unless given, and can be another entity, a list, or absent for a field that must not be sent.
var required = map[string]string{
	"Status": `id:id uri:url created_at:time account:Account content visibility sensitive:bool spoiler_text media_attachments:[]Attachment
		mentions:[]Mention tags:[]Tag emojis:[] replies_count:number reblogs_count:number favourites_count:number scheduled_at:absent`,
	"Account": `id:id username acct display_name note url:url avatar:url avatar_static:url header:url header_static:url locked:bool bot:bool
		created_at:time fields:[] emojis:[] followers_count:number following_count:number statuses_count:number`,
	"OwnAccount": `:Account source.note source.fields:[] source.sensitive:bool source.privacy`,
	"Attachment": `id:id type url:url preview_url:url description blurhash meta.original.width:number meta.original.height:number`,
	"Mention":    `id:id username acct url:url`,
	"Tag":        `name url:url`,
	"Relationship": `id:id following:bool followed_by:bool requested:bool blocking:bool blocked_by:bool muting:bool muting_notifications:bool
		showing_reblogs:bool notifying:bool domain_blocking:bool endorsed:bool`,
	"Notification": `id:id type created_at:time account:Account`,
	"PostNotice":   `:Notification status:Status`,
	"Context":      `ancestors:[]Status descendants:[]Status`,
	"Source":       `id:id text spoiler_text`,
	"Deleted":      `:Status text`,
	"Search":       `accounts:[]Account statuses:[]Status hashtags:[]Tag`,
	"Markers":      `home.last_read_id:id home.version:number home.updated_at:time`,
	"Report":       `id:id action_taken:bool category comment forwarded:bool created_at:time status_ids:[]id target_account:Account`,
	"App":          `id name redirect_uri client_id client_secret`,
	"Token":        `access_token token_type scope created_at:number`,
	"Preferences":  `posting:default:visibility:text posting:default:sensitive:bool`,
	"Limits": `statuses.max_characters:number statuses.max_media_attachments:number statuses.characters_reserved_per_url:number
		media_attachments.supported_mime_types:[]text media_attachments.image_size_limit:number polls.max_options:number
		polls.max_characters_per_option:number polls.min_expiration:number polls.max_expiration:number`,
	"InstanceV1": `uri title description email version:version max_toot_chars:number configuration:Limits urls:absent stats:absent`,
	"InstanceV2": `domain title description version:version registrations.enabled:bool thumbnail.url:url contact.email configuration:Limits
		configuration.accounts.max_featured_tags:number configuration.urls:object configuration.urls.streaming:absent api_versions:absent`,
	"NodeInfoLinks": `links:[]Link`,
	"Link":          `rel href:url`,
	"NodeInfo":      `version software.name software.version protocols:[] openRegistrations:bool usage.users:object metadata:object`,
}

var textKinds = map[string]*regexp.Regexp{
	"text":    regexp.MustCompile(``),
	"id":      regexp.MustCompile(`^[1-9]\d*$`),
	"url":     regexp.MustCompile(`^http://127\.0\.0\.1:\d+/[!-~]+$`),
	"time":    regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`),
	"version": regexp.MustCompile(`^4\.2\.0 \(compatible; img2web \S+\)$`),
}

var goTypes = map[string]string{"bool": "bool", "number": "float64", "object": "map[string]interface {}", "absent": "struct {}"}

// checkKind reports where a value is not of a kind, and notes the entities that it meets.
func checkKind(t *testing.T, where string, value any, kind string, met map[string]bool) {
	t.Helper()
	if itemKind, isList := strings.CutPrefix(kind, "[]"); isList {
		items, ok := value.([]any)
		if !ok || itemKind == "" && len(items) > 0 {
			t.Errorf("%s is %v, want %s", where, value, kind)
		}
		for _, item := range items {
			checkKind(t, where+"[]", item, itemKind, met)
		}
		return
	}
	if met[kind] = true; required[kind] == "" {
		if text, isText := value.(string); goTypes[kind] != fmt.Sprintf("%T", value) && (!isText || textKinds[kind] == nil || !textKinds[kind].MatchString(text)) {
			t.Errorf("%s is %#v, want %s", where, value, kind)
		}
		return
	}
	for field := range strings.FieldsSeq(required[kind]) {
		path, fieldKind := field, "text"
		if colon := strings.LastIndex(field, ":"); colon >= 0 {
			path, fieldKind = field[:colon], field[colon+1:]
		}
		checkKind(t, where+" "+path, valueAt(value, path), fieldKind, met)
	}
}

// valueAt returns struct{}{} for what is absent, and nil for a null.
func valueAt(value any, path string) any {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		fields, _ := value.(map[string]any)
		var found bool
		if value, found = fields[name]; !found {
			return struct{}{}
		}
	}
	return value
}

func TestEveryEntityHasTheFieldsThatAppsNeed(t *testing.T) {
	s := newSite(t, app.Options{})
	ada, maria := s.phone("ada"), s.phone("мария")
	status := ada.publish("Tide #море @мария")
	post, account, met := "/statuses/"+status.ID, "/accounts/"+ada.id, map[string]bool{}
	reply := one(maria.post("/statuses", "status", "Calm", "in_reply_to_id", status.ID))
	for _, asked := range []struct {
		kind   string
		answer *testenv.Response
	}{
		{"Relationship", maria.post(account + "/follow")},
		{"Status", maria.post(post + "/favourite")},
		{"[]Status", maria.Get(v1 + "/timelines/home")},
		{"[]Status", s.Get(v1 + "/timelines/public")},
		{"[]Status", s.Get(v1 + "/timelines/tag/море")},
		{"[]Status", s.Get(v1 + account + "/statuses")},
		{"[]Status", maria.Get(v1 + "/favourites")},
		{"[]Status", s.Get(v1 + post + "/history")},
		{"Status", s.Get(v1 + "/statuses/" + reply.ID)},
		{"Context", s.Get(v1 + post + "/context")},
		{"Context", s.Get(v1 + "/statuses/" + reply.ID + "/context")},
		{"Source", ada.Get(v1 + post + "/source")},
		{"Status", ada.Do("PUT", v1+post, "status", "Low tide #море @мария")},
		{"Attachment", ada.Get(v1 + "/media/" + ada.upload(1).ID)},
		{"Account", s.Get(v1 + account)},
		{"Account", s.Get(v1 + "/accounts/lookup?acct=мария")},
		{"[]Account", s.Get(v1 + account + "/followers")},
		{"[]Account", s.Get(v1 + post + "/favourited_by")},
		{"[]Account", ada.Get(v1 + "/accounts/search?q=мар")},
		{"OwnAccount", ada.Get(v1 + "/accounts/verify_credentials")},
		{"OwnAccount", maria.SendFile("PATCH", v1+"/accounts/update_credentials", "avatar", testenv.Picture(2))},
		{"[]Relationship", maria.Get(v1 + "/accounts/relationships?id=" + ada.id)},
		{"[]Notification", ada.Get(v1 + "/notifications")},
		{"[]PostNotice", ada.Get(v1 + "/notifications?exclude_types[]=follow")},
		{"[]PostNotice", maria.Get(v1 + "/notifications")},
		{"Search", ada.Get("/api/v2/search?q=море")},
		{"Search", ada.Get("/api/v2/search?q=")},
		{"Search", ada.Get("/api/v2/search?q=ada&type=accounts")},
		{"Tag", s.Get(v1 + "/tags/море")},
		{"Markers", ada.post("/markers", "home[last_read_id]", status.ID)},
		{"Markers", ada.Get(v1 + "/markers?timeline[]=home")},
		{"Preferences", ada.Get(v1 + "/preferences")},
		{"Report", maria.post("/reports", "account_id", ada.id, "status_ids[]", status.ID)},
		{"Report", maria.post("/reports", "account_id", ada.id)},
		{"App", s.Do("POST", v1+"/apps", "client_name", "Another", "redirect_uris", "another://")},
		{"Token", s.Trade(s.app, ada.own.Allow(s.app, "read"))},
		{"InstanceV1", s.Get(v1 + "/instance/")},
		{"InstanceV2", s.Get("/api/v2/instance/")},
		{"NodeInfoLinks", s.Get("/.well-known/nodeinfo")},
		{"NodeInfo", s.Get("/nodeinfo/2.0")},
		{"Deleted", maria.Do("DELETE", v1+"/statuses/"+reply.ID)},
		{"Deleted", ada.Do("DELETE", v1+post)},
	} {
		var value any
		asked.answer.Want(http.StatusOK).Decode(&value)
		if items, isList := value.([]any); isList && len(items) == 0 {
			t.Errorf("a list of the kind %s is empty, and so shows nothing", asked.kind)
		}
		checkKind(t, asked.kind, value, asked.kind, met)
	}
	for kind := range required {
		if !met[kind] {
			t.Errorf("no answer had a %s", kind)
		}
	}
}

func TestTextStaysTextAndItsMarksBecomeLinks(t *testing.T) {
	s := newSite(t, app.Options{})
	ada := s.phone("ada")
	status := ada.publish("<b>\"A\" & b</b>\r\n#Sea @Ada @nobody https://a.example/?x=1&y=2")
	wantEqual(t, "the content", strings.ReplaceAll(status.Content, s.URL, ""), `<p>&lt;b&gt;&#34;A&#34; &amp; b&lt;/b&gt;<br>`+
		`<a href="/tags/sea" class="mention hashtag" rel="tag">#<span>Sea</span></a> `+
		`<span class="h-card"><a href="/@ada" class="u-url mention">@<span>Ada</span></a></span> @nobody `+
		`<a href="https://a.example/?x=1&amp;y=2" rel="nofollow noopener noreferrer" target="_blank">https://a.example/?x=1&amp;y=2</a></p>`)

	mentions := func() string { return joined(one(s.Get(v1+"/statuses/"+status.ID)).Mentions, acct) }
	wantEqual(t, "the mentions", mentions(), "ada")
	s.Member("nobody")
	wantEqual(t, "the mentions once the login is taken", mentions(), "ada nobody")
	wantEqual(t, "the bio", one(ada.Do("PATCH", v1+"/accounts/update_credentials", "note", "<i>\nme")).Note, "<p>&lt;i&gt;<br>me</p>")
}
