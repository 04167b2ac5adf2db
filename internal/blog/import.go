package blog

import "encoding/json"

// Import is the latest archive that a user sent to the site.
type Import struct {
	Login Login
	// Job is a random number that tells it from the user's other imports. It is 0 for none.
	Job int64
	// Status is JSON, which only the import's service reads.
	Status string
}

// Origin says which import made a post. Its JSON is part of the stored formats.
type Origin struct {
	Import ID `json:"import"`
	// Widest is as far as publishing the import may take the post. An edit makes it OnlyMe, so that the author's choice stands.
	Widest Visibility `json:"widest"`
	// InDoubt means that the archive did not say whether it was private. An import that knows better replaces it.
	InDoubt bool `json:"in_doubt,omitzero"`
}

// Encode returns the stored form, which for the zero Origin is empty.
func (o Origin) Encode() string {
	if o.Import.IsZero() {
		return ""
	}
	encoded, _ := json.Marshal(o) // An id and a name cannot fail.
	return string(encoded)
}

// DecodeOrigin is the reverse of Encode.
func DecodeOrigin(encoded string) (origin Origin, err error) {
	if encoded != "" {
		err = json.Unmarshal([]byte(encoded), &origin)
	}
	return origin, err
}

// Widened returns the visibility that publishing its import gives a post. It never narrows one.
func (p *Post) Widened(asked Visibility) Visibility {
	return min(p.Visibility, max(asked, p.Origin.Widest))
}
