package blog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
	"mvdan.cc/xurls/v2"
)

// Limits on tags and mentions. Those past the limit of one text are plain text to all but the eye.
const (
	MaxTagLength = 100
	MaxTags      = 30
	MaxMentions  = 20
)

// Tag is a hashtag without its sign. It is in canonical form, so == compares tags.
type Tag string

// The joiners are part of the spelling of words in Persian and in Indian scripts.
const tagPattern = `[\pL\pM\p{Nd}_]+(?:[\x{200c}\x{200d}][\pL\pM\p{Nd}_]+)*`

var (
	wholeTag     = regexp.MustCompile(`^` + tagPattern + `$`)
	tagOrMention = regexp.MustCompile(`[#＃]` + tagPattern + `|[@＠][\pL\pM\p{Nd}_.-]+`)
	addresses    = sync.OnceValue(func() *regexp.Regexp {
		pattern, _ := xurls.StrictMatchingScheme(`https?://|www\.`) // It fails only for a scheme that is no pattern.
		return pattern
	})
)

// Fold returns the form in which texts are equal whatever their letter case or width, as logins are.
func Fold(text string) string { return Login(width.Fold.String(text)).Caseless() }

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

// Mark is the part text[Start:End] of someone's text that can be a link. One other field is set.
type Mark struct {
	Start, End int
	Tag        Tag
	Mention    Login
	// Address is a web address; see AddressURL.
	Address bool
}

// Marks finds the tags, mentions and addresses in a text, in order.
func Marks(text string) (marks []Mark) {
	from := 0
	if strings.Contains(text, "://") || strings.Contains(strings.ToLower(text), "www.") {
		for _, at := range addresses().FindAllStringIndex(text, -1) {
			before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
			if lacksScheme(text[at[0]:at[1]]) && (unicode.Is(unicode.Latin, before) || before == '@') {
				continue // "awww.cute" and "ada@www.example" are no addresses.
			}
			marks = append(appendSigned(marks, text[:at[0]], from), Mark{Start: at[0], End: at[1], Address: true})
			from = at[1]
		}
	}
	return appendSigned(marks, text, from)
}

func lacksScheme(address string) bool { return strings.EqualFold(address[:3], "www") }

// AddressURL returns where the text of an Address mark leads.
func AddressURL(address string) string {
	if lacksScheme(address) {
		return "https://" + address
	}
	return address
}

// appendSigned adds the tags and mentions in text[from:].
func appendSigned(marks []Mark, text string, from int) []Mark {
	for _, at := range tagOrMention.FindAllStringIndex(text[from:], -1) {
		mark := Mark{Start: from + at[0], End: from + at[1]}
		sign, signBytes := utf8.DecodeRuneInString(text[mark.Start:])
		word, isTag := text[mark.Start+signBytes:mark.End], sign == '#' || sign == '＃'
		inRow := isTag && len(marks) > 0 && marks[len(marks)-1].Tag != "" && marks[len(marks)-1].End == mark.Start // #one#two
		if !inRow && !startsWord(text[:mark.Start]) {
			continue
		}
		if isTag {
			mark.Tag, _ = ParseTag(word)
		} else if !strings.HasPrefix(text[mark.End:], "@") { // @ada@example.org is on another site.
			login := strings.TrimRight(word, ".")
			mark.End -= len(word) - len(login)
			mark.Mention, _ = ParseLogin(login)
		}
		if mark.Tag != "" || mark.Mention != "" {
			marks = append(marks, mark)
		}
	}
	return marks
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
func Tags(text string) []Tag { return firstMarked(text, MaxTags, func(m Mark) Tag { return m.Tag }) }

// Mentions returns the first MaxMentions different logins that a text mentions. They may be nobody's.
func Mentions(text string) []Login {
	return firstMarked(text, MaxMentions, func(m Mark) Login { return m.Mention })
}

func firstMarked[T ~string](text string, most int, pick func(Mark) T) (found []T) {
	if !strings.ContainsAny(text, "#＃@＠") {
		return nil
	}
	for _, mark := range Marks(text) {
		if one := pick(mark); one != "" && len(found) < most && !slices.Contains(found, one) {
			found = append(found, one)
		}
	}
	return found
}
