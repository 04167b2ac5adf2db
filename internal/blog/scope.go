package blog

import (
	"regexp"
	"slices"
	"strings"
)

// Scope is something that an app may do, as Mastodon names it: read, or a part of that such as read:statuses.
type Scope string

// The scopes that cover others.
const (
	ReadScope   Scope = "read"
	WriteScope  Scope = "write"
	FollowScope Scope = "follow"
	PushScope   Scope = "push"
	// ProfileScope is only for learning whose account it is.
	ProfileScope Scope = "profile"
)

// Scopes is a set, in the order in which it was asked for.
type Scopes []Scope

const maxScopes = 64

// Apps ask for admin scopes as a matter of course, and fail without them. They cover nothing.
var scopeSyntax = regexp.MustCompile(`^((admin:)?(read|write)(:[a-z_]{1,32})?|follow|push|profile)$`)

// ParseScopes reads scopes that spaces, commas or plus signs separate. None at all means read.
func ParseScopes(text string) (scopes Scopes, err error) {
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", "+", " ").Replace(text)) {
		if !scopeSyntax.MatchString(word) || len(scopes) == maxScopes {
			return nil, Errorf(InvalidParameter, "%.40q is not a scope; the usual ones are read, write, follow and push", word)
		}
		if !slices.Contains(scopes, Scope(word)) {
			scopes = append(scopes, Scope(word))
		}
	}
	if scopes == nil {
		return Scopes{ReadScope}, nil
	}
	return scopes, nil
}

// ScopesOf is the reverse of Scopes.String.
func ScopesOf(text string) (scopes Scopes) {
	for word := range strings.FieldsSeq(text) {
		scopes = append(scopes, Scope(word))
	}
	return scopes
}

func (s Scopes) String() string {
	words := make([]string, len(s))
	for i, scope := range s {
		words[i] = string(scope)
	}
	return strings.Join(words, " ")
}

// Allow reports whether one of the scopes covers needed.
func (s Scopes) Allow(needed Scope) bool {
	return slices.ContainsFunc(s, func(held Scope) bool { return held.covers(needed) })
}

func (s Scope) covers(needed Scope) bool {
	rest, isPrefix := strings.CutPrefix(string(needed), string(s))
	switch _, part, _ := strings.Cut(string(needed), ":"); {
	case isPrefix && (rest == "" || rest[0] == ':'):
		return true
	case s == FollowScope:
		return part == "follows" || part == "blocks" || part == "mutes"
	default:
		return needed == ProfileScope && s.covers("read:accounts")
	}
}
