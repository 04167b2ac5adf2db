package importer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// post decodes a job's pictures and stores them, unless they have been before.
func (p *pipeline) post(ctx context.Context, j *job) error {
	identity, pictures := j.fingerprints()
	if j.withheld != nil {
		j.identity = identity
		return nil
	}
	p.ledger.want(append(pictures, identity))
	var replaced []blog.PostID
	if standing := p.ledger.standing(identity); j.doubt == "" && p.ledger.isInDoubt(standing) {
		identity, _ = p.ledger.current(identity)
		replaced, identity, pictures = standing, fingerprintOf(identity[:]), nil
	}
	if err := p.ledger.checkNew(identity, pictures); err != nil {
		// A run that was stopped may have made the replacement, and left what it replaces.
		return cmp.Or(p.takeBack(ctx, replaced), p.addOriginals(ctx, j, identity, pictures), p.addToAlbums(ctx, j, p.ledger.standing(identity)...),
			p.checkExposure(j, append(pictures, identity)), err)
	}
	identity, _ = p.ledger.current(identity)
	if err := p.ledger.claim(identity, j.name); err != nil {
		return err
	}
	prepared, err := p.prepare(ctx, j)
	if code := blog.CodeOf(err); code == blog.QuotaExceeded || code == blog.Unavailable {
		return stopFor(err)
	}
	if err != nil {
		return err
	}
	defer prepared.Close()
	for _, reason := range j.omitted {
		j.leftOut = append(j.leftOut, ofFile{j.name, reason})
	}
	if p.config.DryRun {
		return nil
	}
	prepared.Post.ID = identity.postID(p.author, j.date(prepared.Post.Images[0].Details.Decode().Time(), p.config.Now()))
	prepared.Post.Visibility, prepared.Post.Origin = p.audienceOf(j.item)
	if j.exported != nil {
		prepared.Post.EditedAt = j.exported.EditedAt.UTC().Truncate(time.Millisecond)
	}
	if err := p.config.Posts.Insert(ctx, prepared.Post, prepared.Files); err != nil {
		return stopFor(err)
	}
	return cmp.Or(p.takeBack(ctx, replaced), p.addToAlbums(ctx, j, prepared.Post.ID))
}

func (p *pipeline) addToAlbums(ctx context.Context, j *job, posts ...blog.PostID) error {
	if p.config.DryRun {
		return nil
	}
	for _, id := range posts {
		for _, title := range j.albums {
			switch err := p.albums.Add(ctx, title, id); blog.CodeOf(err) {
			case "":
			case blog.SubscriptionLimit, blog.InvalidParameter:
				j.leftOut = append(j.leftOut, ofFile{j.name, skipAlbum})
			default:
				return siteFailure{err}
			}
		}
	}
	return nil
}

// audienceOf returns who sees an item's post at first, and how far publishing the import may take it.
func (p *pipeline) audienceOf(found *item) (blog.Visibility, blog.Origin) {
	origin := blog.Origin{Import: p.config.ID, Widest: found.visibility, InDoubt: found.doubt != ""}
	if p.config.Visibility == blog.OnlyMe {
		return blog.OnlyMe, origin
	}
	if origin.Widest = max(origin.Widest, p.config.Visibility); origin.InDoubt {
		return blog.OnlyMe, origin
	}
	return origin.Widest, origin
}

// fingerprints returns the post's, and those of the pictures that it is made from, if it is.
func (j *job) fingerprints() (identity fingerprint, pictures []fingerprint) {
	if j.exported != nil {
		return fingerprintIn(j.exported.ID, j.exported.from.Login), nil
	}
	// Clips count only in a post that has nothing else, so that a post is the same one with ffmpeg and without.
	for _, still := range j.stills() {
		pictures = append(pictures, fingerprintOf(still))
	}
	if pictures == nil {
		for position := range j.draft.Uploads {
			pictures = append(pictures, canonical([8]byte(j.draft.Clips[position].Sum[:])))
		}
	}
	return combined(pictures), pictures
}

func (j *job) stills() [][]byte {
	return slices.DeleteFunc(slices.Clone(j.draft.Uploads), func(upload []byte) bool { return upload == nil })
}

var errNoRoom = blog.Errorf(blog.QuotaExceeded, "the import stopped, as the account's storage is full; make room and import again, and only what is missing is added")

// stopFor ends the import. The refusal of a full quota is reworded, since it speaks of one post.
func stopFor(err error) error {
	if blog.CodeOf(err) == blog.QuotaExceeded {
		return siteFailure{errNoRoom}
	}
	return siteFailure{err}
}

// siteFailure is an error that stops the import, as the next picture may meet it too.
type siteFailure struct{ error }

func (f siteFailure) Unwrap() error { return f.error }
