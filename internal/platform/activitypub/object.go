// Package activitypub is the wire of federation: its JSON, its signatures, and a client that reaches only public addresses.
//
// It reads JSON as Mastodon writes it. It fetches no context, and trusts no signature within a document.
package activitypub

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"mime"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// ContentType is what the site sends.
	ContentType = "application/activity+json"
	namespace   = "https://www.w3.org/ns/activitystreams"
	// Public addresses everyone.
	Public = namespace + "#Public"
	// MaxActivityBytes bounds what an inbox takes.
	MaxActivityBytes = 256 << 10
	maxAddressBytes  = 2048
)

// IsContentType reports whether a media type is one of ActivityPub's two. Plain JSON is not, since anyone may have uploaded that.
func IsContentType(header string) bool {
	name, parameters, _ := mime.ParseMediaType(header)
	return name == ContentType || name == "application/ld+json" && slices.Contains(strings.Fields(parameters["profile"]), namespace)
}

// Object is an activity, an actor or a note. Any property may be a string, an object, an array or null, so none is an error to read.
type Object map[string]any

// Parse refuses all but a JSON object that has a type.
func Parse(data []byte) (object Object, _ error) {
	if err := json.Unmarshal(data, &object); err != nil {
		return nil, err
	}
	if object.Text("type") == "" {
		return nil, errors.New("it has no type")
	}
	return object, nil
}

// terms are Mastodon's. They are given inline, so that no reader need fetch them.
var terms = Object{
	"toot": "http://joinmastodon.org/ns#", "blurhash": "toot:blurhash", "discoverable": "toot:discoverable",
	"sensitive": "as:sensitive", "Hashtag": "as:Hashtag", "manuallyApprovesFollowers": "as:manuallyApprovesFollowers",
	"alsoKnownAs": Object{"@id": "as:alsoKnownAs", "@type": "@id"}, "movedTo": Object{"@id": "as:movedTo", "@type": "@id"},
}

// Encode returns the object as a document of its own.
func (o Object) Encode() []byte {
	document := maps.Clone(o)
	document["@context"] = []any{namespace, "https://w3id.org/security/v1", terms}
	data, _ := json.Marshal(document) // Strings, numbers and lists of them always encode.
	return data
}

func (o Object) values(name string) []any {
	if list, isList := o[name].([]any); isList {
		return list
	}
	return []any{o[name]}
}

// All returns a property's objects. One that is only named has nothing but its id.
func (o Object) All(name string) (objects []Object) {
	for _, value := range o.values(name) {
		switch value := value.(type) {
		case string:
			objects = append(objects, Object{"id": value})
		case map[string]any:
			objects = append(objects, value)
		}
	}
	return objects
}

// One returns the first of All, or an empty object.
func (o Object) One(name string) Object {
	if all := o.All(name); all != nil {
		return all[0]
	}
	return nil
}

// ID is a link's target too.
func (o Object) ID() string { return cmp.Or(o.Text("id"), o.Text("href")) }

// IDs returns those of All.
func (o Object) IDs(name string) (ids []string) {
	for _, object := range o.All(name) {
		ids = append(ids, object.ID())
	}
	return ids
}

// Text returns a property's first string, or else that of one of its languages.
func (o Object) Text(name string) string {
	for _, value := range o.values(name) {
		if text, isText := value.(string); isText {
			return text
		}
	}
	byLanguage, _ := o[name+"Map"].(map[string]any)
	if len(byLanguage) == 0 {
		return ""
	}
	text, _ := byLanguage[slices.Min(slices.Collect(maps.Keys(byLanguage)))].(string)
	return text
}

// Is reports whether the object has one of some types.
func (o Object) Is(types ...string) bool {
	return slices.ContainsFunc(o.IDs("type"), func(has string) bool { return slices.Contains(types, has) })
}

// IsActor reports whether the object can have an inbox.
func (o Object) IsActor() bool {
	return o.Is("Person", "Service", "Application", "Group", "Organization")
}

// Flag is false unless the property is true.
func (o Object) Flag(name string) bool {
	flag, _ := o[name].(bool)
	return flag
}

// Number returns a property that lies between 1 and most, or else 0.
func (o Object) Number(name string, most int) int {
	if number, _ := o[name].(float64); number >= 1 && number <= float64(most) {
		return int(number)
	}
	return 0
}

// Time is zero for what is no time.
func (o Object) Time(name string) time.Time {
	at, _ := time.Parse(time.RFC3339, o.Text(name))
	return at.UTC()
}

// Addresses reports whether a property, such as to or cc, has an id.
func (o Object) Addresses(name, id string) bool {
	return id != "" && slices.ContainsFunc(o.IDs(name), func(has string) bool {
		return has == id || id == Public && (has == "as:Public" || has == "Public")
	})
}

// HostOf returns the server of an https address, and "" for anything else. Two addresses with one host have one origin.
func HostOf(address string) string {
	if len(address) > maxAddressBytes {
		return ""
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if parsed.Scheme != "https" || parsed.User != nil {
		return ""
	}
	host, _ := blog.ParseHost(parsed.Host)
	return host
}

// SameOrigin is false unless both are https addresses.
func SameOrigin(a, b string) bool { return HostOf(a) != "" && HostOf(a) == HostOf(b) }
