package sqlite

import "context"

// Document implements store.Documents.
func (s *Store) Document(ctx context.Context, name string) (string, error) {
	text, _, err := get(ctx, s, scanValue[string], "SELECT text FROM documents WHERE name = ?", name)
	return text, err
}

// PutDocument implements store.Documents.
func (s *Store) PutDocument(ctx context.Context, name, text string) error {
	return s.add(ctx, ordinary, "REPLACE INTO documents VALUES (?, ?)", name, text)
}
