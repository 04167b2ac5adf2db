package moderation

import (
	"cmp"
	"context"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
)

// subject is what a report is about.
type subject struct {
	// post is zero for a person.
	post blog.PostRef
	blog.Evidence
	pictures [][]byte
}

func (s *subject) addPicture(data []byte, alt string) {
	s.pictures, s.Alts = append(s.pictures, data), append(s.Alts, alt)
}

func (s *Service) comment(ctx context.Context, reporter, accused blog.User, complaint Complaint) (subject, error) {
	on := blog.PostRef{Author: cmp.Or(complaint.PostAuthor, accused.Login), ID: complaint.Post}
	if on.ID.IsZero() {
		return subject{}, blog.Errorf(blog.InvalidParameter, "a report of a comment needs the post that it is on")
	}
	comment, err := s.config.Reactions.GetToReport(ctx, reporter, on, complaint.Comment)
	if err != nil {
		return subject{}, err
	}
	if comment.Login != accused.Login {
		return subject{}, blog.Errorf(blog.InvalidParameter, "%q did not write this comment", accused.Login)
	}
	return subject{post: comment.Post, Evidence: blog.Evidence{Text: comment.Text}}, nil
}

func (s *Service) post(ctx context.Context, reporter, accused blog.User, id blog.PostID) (subject, error) {
	seen, err := s.config.Posts.GetToReport(ctx, reporter, accused.Login, id)
	if err != nil {
		return subject{}, err
	}
	about := subject{post: seen.Ref(), Evidence: blog.Evidence{Text: seen.Caption}}
	room := blog.MaxPostBytes
	for position, image := range seen.Images {
		data, err := s.config.Posts.File(ctx, seen.Post, blog.FileID{Position: position, Rendition: blog.Thumbnail})
		if blog.IsLost(err) {
			continue
		}
		if err != nil {
			return subject{}, err
		}
		// Evidence is stored in one write.
		if room -= len(data); room < 0 {
			break
		}
		about.addPicture(data, image.Alt)
	}
	return about, nil
}

func (s *Service) person(ctx context.Context, accused blog.User) (subject, error) {
	about := subject{Evidence: blog.Evidence{DisplayName: accused.DisplayName, Text: accused.Bio}}
	avatar, err := s.config.Store.Avatar(ctx, accused.Login)
	if len(avatar) > 0 {
		about.addPicture(avatar, "")
	}
	return about, err
}

func (s *Service) caseOf(ctx context.Context, report blog.Report) (Case, error) {
	evidence, found, err := s.config.Store.Evidence(ctx, report.ID)
	if !found {
		return Case{Report: report}, err
	}
	return Case{Report: report, Evidence: &evidence}, nil
}

// PicturePath is the address of one of the pictures in a case's evidence.
func (c Case) PicturePath(position int) string {
	return fmt.Sprintf("/reports/%s/images/%d", c.ID, position)
}

// Picture gives a moderator one of the pictures in a report's evidence.
func (s *Service) Picture(ctx context.Context, viewer blog.User, report blog.ID, position int) ([]byte, error) {
	if err := viewer.CheckModerator(); err != nil {
		return nil, err
	}
	data, err := s.config.Store.EvidencePicture(ctx, report, position)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, blog.Errorf(blog.NotFound, "there is no such picture; its report may have been settled")
	}
	return data, nil
}
