package blog

import (
	"slices"
	"strings"
)

// Visibility is whom an author means a post for. Each is narrower than the one before, so max gives the narrower of two.
type Visibility uint8

// The visibilities. None shows a post to more people than its account does.
const (
	Public Visibility = iota
	// Unlisted is Public, but left out of the lists of the whole site and of searches.
	Unlisted
	FollowersOnly
	OnlyMe
)

// Visibilities lists them all, widest first.
var Visibilities = [...]Visibility{Public, Unlisted, FollowersOnly, OnlyMe}

// visibilityNames are part of the API and the stored formats.
var visibilityNames = []string{"public", "unlisted", "followers", "me"}

// ParseVisibility reads one as someone typed it. Nothing at all is Public.
func ParseVisibility(typed string) (Visibility, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if name == "" {
		return Public, nil
	}
	if i := slices.Index(visibilityNames, name); i >= 0 {
		return Visibility(i), nil
	}
	return OnlyMe, Errorf(InvalidParameter, "visibility must be public, unlisted, followers (your followers only) or me (you alone), not %.20q", typed)
}

func (v Visibility) String() string { return visibilityNames[v] }

// MarshalText writes its name.
func (v Visibility) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads it as ParseVisibility does.
func (v *Visibility) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVisibility(string(text))
	return err
}

// Cover is whether a post's pictures are hidden until someone asks for them, and why. Its JSON is part of the stored formats.
type Cover struct {
	Sensitive bool   `json:"sensitive,omitzero"`
	Warning   string `json:"warning,omitzero"`
}

// IsCovered is true with a warning too.
func (c Cover) IsCovered() bool { return c.Sensitive || c.Warning != "" }
