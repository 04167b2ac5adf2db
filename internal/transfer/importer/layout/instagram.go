package layout

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

const (
	skipMessage  Skip = "sent in a direct message"
	skipDeleted  Skip = "a deleted post"
	skipArchived Skip = "an archived post"
	skipStory    Skip = "a story"
	skipProfile  Skip = "a profile picture"
	skipUnlisted Skip = "no post of its archive names it"

	skipNewList       Skip = "a list in a newer form, from which nothing is posted; it may name more pictures than posts_1.json"
	skipOnlyInNewList Skip = "only posts.json names it, and it may be a draft; name its file as a source to post it"
)

var (
	errHTML    = errors.New("this Instagram archive is in HTML, which has no exact dates; ask Instagram for one in JSON")
	errNewList = errors.New("this Instagram archive lists its posts only in a newer form, which cannot be read yet; look for a part with posts_1.json")
	errNoList  = errors.New("this looks like an Instagram archive, but has no list of posts (posts_1.json); import all its parts together")
)

var (
	// instagramFolder matches what lies at the top of an archive. It knows a part that has no list, too.
	instagramFolder = regexp.MustCompile(`(?:^|/)(your_instagram_activity/|content/posts_\d+\.(?:json|html)$|` +
		`messages/(?:inbox|message_requests)/[^/]+/(?:photos/|message_\d+\.)|(?:direct|stories)/\d{6}/[\da-f]{32}\.|` +
		`media/(?:posts|stories|archived_posts|recently_deleted|reels|profile|other)/(?:\d{6}/|\d{8}))`)
	instagramPart = regexp.MustCompile(`(?:^|/)instagram-[^/]+-\d{4}-\d\d-\d\d-[^/]+/`)
	// instagramList gives a list's name and its format.
	instagramList = regexp.MustCompile(`^(?:your_instagram_activity/)?(?:content|media)/([a-z_]+?)(?:_\d+)?\.(json|html)$`)

	// unpublished has the names of the lists, and of the folders, that hold what is no post.
	unpublished = map[string]Skip{
		"messages": skipMessage, "direct": skipMessage,
		"recently_deleted_content": skipDeleted, "recently_deleted": skipDeleted,
		"archived_posts": skipArchived,
		"stories":        skipStory,
		"profile_photos": skipProfile, "profile": skipProfile,
	}
)

// instagram is the parts of an archive. Only what its lists of posts name is published.
type instagram []archiveFile

func findInstagram(files []*File) (archive instagram, rest []*File) {
	return underTops(files, instagramTop)
}

// instagramTop returns the folder that is an archive's top, if this file shows that there is one.
func instagramTop(file *File) (top string, found bool) {
	if match := instagramFolder.FindStringSubmatchIndex(file.Path); match != nil {
		return file.Path[:match[2]], true
	}
	if folder, name := path.Split(file.Path); name == flatListName && isFlatList(file) {
		return folder, true
	}
	if match := instagramPart.FindStringIndex(file.Path); match != nil {
		return file.Path[:match[1]], true
	}
	return "", false
}

func (a instagram) entries() []Entry {
	if len(a) == 0 {
		return nil
	}
	lists := readLists(a)
	entries := lists.notes
	byURI := map[string]*File{}
	for _, file := range a {
		byURI[file.uri] = cmp.Or(byURI[file.uri], file.File)
	}
	posted, visibility := map[string]bool{}, a.visibility()
	for _, post := range lists.posts {
		post.visibility = visibility
		// A post that is also listed as withdrawn is in doubt.
		if !slices.ContainsFunc(post.uris, lists.isWithdrawn) {
			entries = append(entries, post.entries(byURI, "import all the parts of the archive together")...)
			for _, uri := range post.uris {
				posted[uri] = true
			}
		}
	}
	for _, post := range slices.Concat(lists.posts, lists.withdrawn) {
		if i := slices.IndexFunc(post.uris, lists.isWithdrawn); i >= 0 {
			entries = append(entries, post.withheldCarousels(byURI, lists.reasons[post.uris[i]])...)
		}
	}
	for _, file := range a {
		if !posted[file.uri] && !isRecord(file.uri) {
			entries = append(entries, leftOut(file.File, cmp.Or(lists.reasons[file.uri], reasonByFolder(file.uri))))
		}
	}
	return entries
}

var privateAccount = regexp.MustCompile(`(?i)"private[ _]account"\s*:\s*(\{[^{}]*"value"\s*:\s*")?true`)

// visibility is that of all the account's posts.
func (a instagram) visibility() blog.Visibility {
	for _, file := range a {
		if name := path.Base(file.uri); name == "personal_information.json" || name == "profile.json" {
			if text, _ := file.Read(maxSidecarBytes); privateAccount.Match(text) {
				return blog.FollowersOnly
			}
		}
	}
	return blog.Public
}

func reasonByFolder(uri string) Skip {
	for folder := range strings.SplitSeq(path.Dir(uri), "/") {
		if reason, known := unpublished[folder]; known {
			return reason
		}
	}
	return skipUnlisted
}
