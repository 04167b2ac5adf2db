package e2e_test

import "testing"

const (
	likeButton    = ".like button"
	commentField  = "#comment-form textarea"
	commentButton = "#comment-form button"
	lastComment   = ".comment:last-child .written"
)

func TestWebFromEveryoneToALikeACommentANotificationAndAReply(t *testing.T) {
	s := startWebSite(t)
	author, client := s.member("ada")
	reader, _ := s.member("bob")
	client.Publish("Low tide #sea")
	author.Open("/")

	tour := newTour(t, reader)
	tour.Open("/")
	tour.Follow(`.tabbar [href="/app/everyone"]`)
	tour.Eval(`window.isSamePage = true`)
	tour.Tap(likeButton)
	tour.WaitForText(likeButton+"[aria-pressed=true]", "1 like")
	tour.WaitFor(`window.isSamePage`, "true")
	author.WaitForText(".unread", "1 unread")
	tour.check("everyone")

	tour.Follow(`.reactions [href$="#comments"]`)
	tour.Type(commentField, "Where is this?")
	tour.Tap(commentButton)
	tour.WaitForText(lastComment, "Where is this?")
	tour.WaitFor(valueOf(commentField), "")
	author.WaitForText(".unread", "2 unread")
	tour.Follow(`.tabbar [href="/app/notifications"]`)

	tour.Browser = author
	tour.Follow(`.tabbar [href="/app/notifications"]`)
	tour.WaitForText(".fresh .deed", "bob commented on your post")
	tour.WaitFor(`document.querySelector(".unread").hidden`, "true")
	tour.check("notifications")
	tour.Follow(`.deed [href*="#comment-"]`)
	tour.Tap("[data-reply]")
	tour.Type(commentField, "At the harbour.")
	tour.Tap(commentButton)
	tour.WaitForText(lastComment, "@bob At the harbour.")
	reader.WaitForText(".fresh .deed", "ada mentioned you in a comment")
	tour.checkAt("comments", "#comments")

	tour.Tap(".comment:first-child .confirm button")
	tour.Tap(":popover-open .destructive")
	tour.WaitFor(countOf(".comment"), "1")
	tour.WaitForText(`.reactions [href$="#comments"]`, "1 comment")
	wantQuietConsole(t, author, reader)
}

func TestWebLikesAndCommentsWorkWithoutScripts(t *testing.T) {
	s := startWebSite(t)
	browser, _ := s.member("bob")
	ada := s.SignUp("ada")
	ada.Comment(ada.Publish("#sea"), "Any questions?")
	browser.DisableScripts()
	browser.Open("/app/everyone")
	browser.Follow(".caption a")
	browser.Follow(likeButton)
	browser.WaitForText(likeButton, "1 like")
	browser.Follow(`.reactions [href$="#comments"]`)
	browser.Follow("[data-reply]")
	browser.Type(commentField, "None.")
	browser.Follow(commentButton)
	browser.WaitForText(lastComment, "@ada None.")
}
