package importer

import (
	"context"
	"errors"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/service/post"
)

// badVideo is a skipBadVideo that says what is wrong. A camera roll with one long film has not failed to be imported.
type badVideo string

func (b badVideo) Error() string { return string(b) }
func (b badVideo) Unwrap() error { return skipBadVideo }

func asBadVideo(refusal error) error {
	if refusal == nil {
		return nil
	}
	return badVideo(blog.MessageOf(refusal))
}

func isSkippedVideo(err error) bool {
	return errors.Is(err, skipNoFFmpeg) || errors.Is(err, skipVideoFormat) || errors.Is(err, skipBadVideo)
}

func (p *pipeline) addClip(j *job, still []byte, opened *openPicture) error {
	file, err := p.config.Clips.Spool(opened.fromStart())
	if err != nil {
		return err
	}
	j.draft.AddClip(still, file)
	return nil
}

// addLivePhoto adds the still alone if its clip is none that the site takes.
func (p *pipeline) addLivePhoto(ctx context.Context, j *job, still []byte, open opener) error {
	motion, err := p.sniff(ctx, open)
	if err == nil {
		defer motion.Close()
		return p.addClip(j, still, motion)
	}
	reason := skipBadMotion
	if errors.Is(err, skipNoFFmpeg) {
		reason = skipNoFFmpeg
	}
	j.draft.Uploads, j.leftOut = append(j.draft.Uploads, still), append(j.leftOut, ofFile{j.nameOf(len(j.pictures)), reason})
	return nil
}

// prepare saves a post's pictures from being refused for its clips.
func (p *pipeline) prepare(ctx context.Context, j *job) (*post.Prepared, error) {
	draft := j.draft
	// An export says which of its pictures move.
	draft.Caption, draft.Cover, draft.Motion = j.caption, j.cover, p.config.Clips.IsOn() && j.exported == nil
	prepared, err := p.config.Posts.Prepare(ctx, p.author, draft)
	refusals, isRefused := errors.AsType[post.Refusals](err)
	if !isRefused || j.exported != nil {
		return prepared, err
	}
	rest, leftOut := j.withoutRefusedClips(draft, refusals)
	switch {
	case leftOut == nil:
		return nil, err
	case rest.Uploads == nil:
		return nil, leftOut[0].error
	}
	if prepared, err = p.config.Posts.Prepare(ctx, p.author, rest); err != nil {
		return nil, err
	}
	j.leftOut = append(j.leftOut, leftOut...)
	return prepared, nil
}

func (j *job) withoutRefusedClips(draft post.Draft, refusals post.Refusals) (rest post.Draft, leftOut []ofFile) {
	rest = post.Draft{Caption: draft.Caption, Cover: draft.Cover, Motion: draft.Motion}
	for position, still := range draft.Uploads {
		file := draft.Clips[position]
		if at := slices.IndexFunc(refusals, func(refusal post.Refusal) bool { return refusal.Position == position }); at >= 0 {
			if still == nil {
				leftOut = append(leftOut, ofFile{j.nameOf(j.positions[position]), asBadVideo(refusals[at].Err)})
				continue
			}
			if file != nil || draft.Motion && clip.Embedded(still) != nil {
				leftOut, file, rest.Motion = append(leftOut, ofFile{j.nameOf(len(j.pictures)), skipBadMotion}), nil, false
			}
		}
		if position < len(draft.Alts) {
			rest.Alts = append(rest.Alts, draft.Alts[position])
		}
		rest.AddClip(still, file)
	}
	return rest, leftOut
}
