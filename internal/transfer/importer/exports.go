package importer

import (
	"context"
	"fmt"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/export"
)

// addExport adds the export that accountFile marks, and claims its files among those of the tree.
func (l *listing) addExport(ctx context.Context, accountFile file, tree []file, claimed map[string]bool) error {
	account, err := parseFile(ctx, l, accountFile, export.ParseAccount)
	if err != nil {
		return fmt.Errorf("%s: %w", accountFile.path, err)
	}
	l.accounts = append(l.accounts, account)

	root := strings.TrimSuffix(accountFile.path, export.AccountFile)
	for _, name := range []string{export.AccountFile, export.PageFile, export.MissingFile, export.LikesFile, export.CommentsFile, export.NotificationsFile, export.AlbumsFile, account.Avatar} {
		claimed[root+name] = true
	}
	var posts, pictures []file
	byName := map[string]file{}
	for _, found := range tree {
		switch within, inExport := strings.CutPrefix(found.path, root); {
		case !inExport || isHidden(within):
		case strings.HasPrefix(within, export.PostsFolder) && hasExtension(within, ".json"):
			posts = append(posts, found)
		case strings.HasPrefix(within, export.PicturesFolder):
			pictures, byName[within] = append(pictures, found), found
		}
	}

	for _, postFile := range posts {
		found := l.exportedItem(ctx, &account, postFile, byName)
		l.add(found)
		claimed[postFile.path] = true
		if found.exported != nil {
			for _, image := range found.exported.Images {
				for _, name := range []string{image.File, image.Original, image.Video, image.Motion} {
					claimed[root+name] = true
				}
			}
		}
	}
	// Posting these alone would post them twice once their post's file is mended.
	for _, picture := range pictures {
		if !claimed[picture.path] {
			claimed[picture.path] = true
			l.add(item{name: picture.name, verdict: skipUnclaimed})
		}
	}
	return ctx.Err()
}

// exportedItem looks a post's pictures up among the export's own, so that it can name no other file.
func (l *listing) exportedItem(ctx context.Context, account *export.Account, postFile file, pictures map[string]file) item {
	post, err := parseFile(ctx, l, postFile, export.ParsePost)
	if err != nil {
		return item{name: postFile.name, verdict: err}
	}
	found := item{name: postFile.name, caption: post.Caption, visibility: post.Visibility, cover: post.Cover, albums: post.Albums, exported: &exportedPost{Post: post, from: account}}
	firstOf := func(names ...string) (_ file, present bool) {
		for _, name := range names {
			if found, present := pictures[name]; present && found.verdict == nil {
				return found, true
			}
		}
		return file{}, false
	}
	found.motions = map[int]opener{}
	for position, image := range post.Images {
		// An original is posted in its picture's place, so that this site can keep it too.
		picture, present := firstOf(image.Original, image.File)
		if image.Video != "" && !image.Live {
			picture, present = firstOf(image.Original, image.Video)
		} else if motion, moves := firstOf(image.Motion, image.Video); moves {
			found.motions[position] = motion.reserve()
		}
		if !present {
			found.verdict = fmt.Errorf("its picture %q is not a readable file of the export", image.File)
		}
		found.pictures, found.alts = append(found.pictures, picture.reserve()), append(found.alts, image.Alt)
	}
	return found
}

// maxJSONBytes holds an account with the most subscriptions, all to the longest logins.
const maxJSONBytes = 4 << 20

func parseFile[T any](ctx context.Context, l *listing, found file, parse func([]byte) (T, error)) (none T, err error) {
	text, err := l.readRecord(ctx, found, maxJSONBytes)
	if err != nil {
		return none, err
	}
	return parse(text)
}

// checkPrivacy refuses to publish what an export's readers had to be approved for.
func checkPrivacy(accounts []export.Account, author blog.User) error {
	for _, account := range accounts {
		if account.Private && !author.Private {
			return blog.Errorf(blog.Forbidden, "the export is of a private account, and %q is public; make it private first", author.Login)
		}
	}
	return nil
}
