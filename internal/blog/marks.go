package blog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/xurls/v2"
)

// Limits on the marks of one text.
const (
	MaxTagLength = 100
	// MaxTags is how many different tags list a post, and MaxMentions how many different people are told.
	MaxTags     = 30
	MaxMentions = 20
	// MaxLinks is how many tags become links, and likewise mentions and addresses. A link's markup
	// can be fifty times as long as its text.
	MaxLinks = 50
)

// Tag is a hashtag without its sign. It is in canonical form, so == compares tags.
type Tag string

// The joiners are part of the spelling of words in Persian and in Indian scripts.
const tagPattern = `[\pL\pM\p{Nd}_]+(?:[\x{200c}\x{200d}][\pL\pM\p{Nd}_]+)*`

var (
	wholeTag     = regexp.MustCompile(`^` + tagPattern + `$`)
	tagOrMention = regexp.MustCompile(`[#＃]` + tagPattern + `|[@＠][\pL\pM\p{Nd}_.-]+(?:@[A-Za-z0-9.-]*(?::[0-9]+)?)?`)
	addresses    = sync.OnceValue(func() *regexp.Regexp {
		pattern, _ := xurls.StrictMatchingScheme(`https?://|www\.`) // It fails only for a scheme that is no pattern.
		return pattern
	})
)

// ParseTag reads a tag as someone typed it, with its sign or without.
func ParseTag(typed string) (Tag, error) {
	word := strings.TrimLeft(strings.TrimSpace(typed), "#＃")
	if len(word) <= 16*MaxTagLength && wholeTag.MatchString(word) && strings.ContainsFunc(word, unicode.IsLetter) {
		if folded := Fold(word); utf8.RuneCountInString(folded) <= MaxTagLength {
			return Tag(folded), nil
		}
	}
	return "", Errorf(InvalidParameter, "a tag is up to %d letters, digits and _, and has a letter", MaxTagLength)
}

// Mark is the part text[Start:End] of someone's text that can be a link: a tag, a mention or an address.
type Mark struct {
	Start, End int
	Tag        Tag
	// Handle is what follows a mention's sign, as it was typed: a name, and perhaps @ and a host.
	Handle string
	// Mention is whom Handle names, once package mention has looked that up.
	Mention Login
	// Address is a web address; see AddressURL.
	Address bool
}

// Marks finds the tags, mentions and addresses in a text, in order.
func Marks(text string) []Mark {
	var found marker
	from := 0
	if strings.Contains(text, "://") || strings.Contains(strings.ToLower(text), "www.") {
		for _, at := range addresses().FindAllStringIndex(blankPunctuation(text), MaxLinks) {
			before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
			if lacksScheme(text[at[0]:at[1]]) && (unicode.Is(unicode.Latin, before) || before == '@') {
				continue // "awww.cute" and "ada@www.example" are no addresses.
			}
			found.addSigned(text[:at[0]], from)
			found.marks = append(found.marks, Mark{Start: at[0], End: at[1], Address: true})
			from = at[1]
		}
	}
	found.addSigned(text, from)
	return found.marks
}

// blankPunctuation puts spaces in place of the punctuation beyond ASCII that parts phrases. Some scripts
// put no space after it, so it must end an address by itself. All other bytes keep their places.
func blankPunctuation(text string) string {
	blanked := []byte(text)
	for i, r := range text {
		if r > unicode.MaxASCII && (unicode.In(r, unicode.Terminal_Punctuation, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf) || r == '…' || r == '—') {
			copy(blanked[i:], strings.Repeat(" ", utf8.RuneLen(r)))
		}
	}
	return string(blanked)
}

func lacksScheme(address string) bool { return strings.EqualFold(address[:3], "www") }

// AddressURL returns where the text of an Address mark leads.
func AddressURL(address string) string {
	if lacksScheme(address) {
		return "https://" + address
	}
	return address
}

// marker collects the marks of one text.
type marker struct {
	marks          []Mark
	tags, mentions int
}

// addSigned adds the tags and mentions in text[from:].
func (m *marker) addSigned(text string, from int) {
	for _, at := range tagOrMention.FindAllStringIndex(text[from:], -1) {
		mark := Mark{Start: from + at[0], End: from + at[1]}
		sign, signBytes := utf8.DecodeRuneInString(text[mark.Start:])
		word, isTag := text[mark.Start+signBytes:mark.End], sign == '#' || sign == '＃'
		inRow := isTag && len(m.marks) > 0 && m.marks[len(m.marks)-1].Tag != "" && m.marks[len(m.marks)-1].End == mark.Start // #one#two
		switch {
		case !inRow && !startsWord(text[:mark.Start]):
		case isTag && m.tags < MaxLinks:
			if mark.Tag, _ = ParseTag(word); mark.Tag != "" {
				m.marks, m.tags = append(m.marks, mark), m.tags+1
			}
		case !isTag && m.mentions < MaxLinks:
			mark.Handle = word
			m.marks, m.mentions = append(m.marks, mark), m.mentions+1
		}
	}
}

// startsWord reports whether a sign after this text starts a word, and is not
// within an e-mail address or an address that lacks its scheme.
func startsWord(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, unicode.IsMark))
	if unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) || last == 'ー' {
		return true // These scripts put no space between words.
	}
	return !unicode.In(last, unicode.Letter, unicode.Nd) && !strings.ContainsRune("_/&=", last)
}

// Tags returns the first MaxTags different tags in a text.
func Tags(text string) []Tag {
	if !strings.ContainsAny(text, "#＃") {
		return nil
	}
	return TagsAmong(Marks(text))
}

// TagsAmong is Tags for a text whose marks are at hand.
func TagsAmong(marks []Mark) (tags []Tag) {
	for _, mark := range marks {
		if mark.Tag != "" && len(tags) < MaxTags && !slices.Contains(tags, mark.Tag) {
			tags = append(tags, mark.Tag)
		}
	}
	return tags
}

// SpellingIn returns the tag as a text has it, without its sign, or else in canonical form.
func (t Tag) SpellingIn(text string) string {
	for _, mark := range Marks(text) {
		if mark.Tag == t {
			return strings.TrimLeft(text[mark.Start:mark.End], "#＃")
		}
	}
	return string(t)
}
