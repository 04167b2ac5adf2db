package blog

import "time"

// Site identifies the data in one store.
type Site struct {
	// ID is random, and made with the schema.
	ID string
	// RestoredFrom is the ID of the site whose backup was restored here, if any.
	RestoredFrom string
	// Secret is random, and signs addresses.
	Secret string
	// Derived is the schema version up to which derived data has been filled in.
	Derived int
	// BackedUpAt is when the last backup that lacked nothing began, or zero.
	BackedUpAt time.Time
	Check      Check
}

// Check is what the checks of stored files have found. Its JSON is part of the stored formats.
type Check struct {
	// FinishedAt is when all files were last read, or zero.
	FinishedAt time.Time `json:"finished_at,omitzero"`
	// Hurt names up to MaxHurt posts that have a missing or damaged file.
	Hurt []PostRef `json:"hurt,omitzero"`
}

// MaxHurt bounds Check.Hurt.
const MaxHurt = 100
