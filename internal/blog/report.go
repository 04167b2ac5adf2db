package blog

// Report asks the admins to look at a user, or at one thing that they wrote.
type Report struct {
	ID                ID
	Reporter, Accused Login
	// Post is the accused's post or, with Comment, the post of PostAuthor that the comment is on.
	PostAuthor Login
	Post       PostID
	Comment    ID
	Reason     string
}

// Evidence is what a report is about, as it was when it was reported.
type Evidence struct {
	// DisplayName is set for a person, whose Text is their bio and whose picture is their avatar.
	DisplayName, Text string
	// Alts has a text for each picture. Of a post's pictures, the thumbnails are kept.
	Alts []string
}
