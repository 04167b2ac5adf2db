package blog

// Import is the latest archive that a user sent to the site.
type Import struct {
	Login Login
	// Job is a random number that tells it from the user's other imports. It is 0 for none.
	Job int64
	// Status is JSON, which only the import's service reads.
	Status string
}
