package federation

import (
	"context"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/markup"
)

// plainText turns a server's HTML into text. A mention without a host gets that server's, or it would be of whoever has that login here.
func plainText(content, host string) string {
	const mostBytes = 64 << 10
	text := markup.Plain(content[:min(len(content), mostBytes)])
	for _, mark := range slices.Backward(blog.Marks(text)) {
		if mark.Handle != "" && !strings.Contains(mark.Handle, "@") {
			end := mark.End - len(mark.Handle) + len(strings.TrimRight(mark.Handle, "."))
			text = text[:end] + "@" + host + text[end:]
		}
	}
	return text
}

// clipped returns text that blog.CheckText takes, since other servers have longer limits.
func clipped(text string, most int) string {
	letters := []rune(strings.ReplaceAll(text, "\x00", ""))
	if len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return string(letters)
}

// textOf returns a note's content, in which the site's people are named by their logins.
func (s *Service) textOf(ctx context.Context, note object, author actor) (string, error) {
	text, tags := plainText(note.Text("content"), author.Login.Host()), note.All("tag")
	for _, tag := range tags[:min(len(tags), blog.MaxLinks)] {
		login, err := s.ownUser(ctx, tag.Text("href"))
		if blog.IgnoreNotFound(err) != nil {
			return "", err
		}
		if login != "" {
			text = strings.ReplaceAll(text, "@"+s.AddressOf(login), "@"+string(login)+"@"+s.host)
		}
	}
	return text, nil
}
