package push

import (
	"cmp"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/words"
)

// Message is what one device is told.
type Message struct {
	notification.Seen
	Device   blog.Device
	Language *words.Language
}

var titles = map[blog.NotificationType]words.Format{
	blog.PostNotification:      "%s posted",
	blog.LikeNotification:      "%s liked your post",
	blog.RepostNotification:    "%s reposted your post",
	blog.CommentNotification:   "%s commented on your post",
	blog.MentionNotification:   "%s mentioned you",
	blog.ReplyNotification:     "%s also commented on a post",
	blog.ApprovalNotification:  "%s approved your request",
	blog.SubscribeNotification: "%s subscribed to you",
	blog.RequestNotification:   "%s asked to subscribe to you",
	blog.RemovalNotification:   "A moderator removed your post",
	blog.RejectionNotification: "A moderator did not accept your post",
}

// Title says what happened.
func (m Message) Title() string {
	return m.Language.Say(titles[m.Type].With(cmp.Or(m.By.DisplayName, string(m.From))))
}

// bodyLength leaves a push within its 4 KB, even if JSON has to escape every character.
const bodyLength = 200

// Body is the start of the comment or the caption. A warning covers the caption.
func (m Message) Body() string {
	text := m.Text
	if m.Comment.IsZero() && m.About != nil {
		text = cmp.Or(m.About.Warning, m.About.Caption)
	}
	if letters := []rune(text); len(letters) > bodyLength {
		return string(letters[:bodyLength]) + "…"
	}
	return text
}

// Topic is the same for the messages of which a device need only show the last.
func (m Message) Topic() string { return topicOf(m.Notification) }

func topicOf(n blog.Notification) string {
	if n.Type == blog.PostNotification {
		return fmt.Sprint(n.Type, " ", n.From)
	}
	return fmt.Sprint(n.Type, " ", n.Post.ID)
}
