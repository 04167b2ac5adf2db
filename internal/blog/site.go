package blog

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
}
