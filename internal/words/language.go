package words

import (
	"embed"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"

	"github.com/img2web/img2web/internal/blog"
)

//go:embed languages/*.yaml
var files embed.FS

// Language is one that the site speaks. Its file is read when it is first needed.
type Language struct {
	// Code is such as "de".
	Code string
	load func() *translations
}

// file maps English texts to a language's own. Each of those is a string, or else has one for each plural form.
type file struct {
	Name           string
	Texts, Scripts map[string]any
}

type translations struct {
	file
	printer *message.Printer
}

// All has the languages in the order of their codes.
var All = findLanguages()

// English is the language of the source. Its file has only the singulars.
var English = Find("en")

func findLanguages() (all []*Language) {
	names, _ := fs.Glob(files, "languages/*.yaml") // Only a malformed pattern fails.
	for _, name := range names {
		code := strings.TrimSuffix(path.Base(name), ".yaml")
		all = append(all, &Language{Code: code, load: sync.OnceValue(func() *translations { return mustRead(name, language.Make(code)) })})
	}
	return all
}

// mustRead panics for a file that the tests would have refused.
func mustRead(name string, tag language.Tag) *translations {
	var read file
	data, _ := files.ReadFile(name)
	if err := yaml.Unmarshal(data, &read); err != nil {
		panic(err)
	}
	texts := catalog.NewBuilder()
	for english, own := range read.Texts {
		if err := texts.Set(tag, english, messageOf(english, own)); err != nil {
			panic(english + ": " + err.Error())
		}
	}
	return &translations{read, message.NewPrinter(tag, message.Catalog(texts))}
}

var verb = regexp.MustCompile(`%[-+.\d\[\]]*[a-z]`)

// messageOf chooses among plural forms by the first number in the English text.
func messageOf(english string, own any) catalog.Message {
	forms, hasForms := own.(map[string]any)
	if !hasForms {
		return catalog.String(own.(string))
	}
	var cases []any
	for _, form := range []string{"zero", "one", "two", "few", "many", "other"} {
		if text, found := forms[form]; found {
			cases = append(cases, form, text)
		}
	}
	return plural.Selectf(1+slices.Index(verb.FindAllString(english, -1), "%d"), "%d", cases...)
}

// Find returns the language of a code such as "de" or "de-AT", or nil.
func Find(code string) *Language {
	code, _, _ = strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(code)), "_", "-"), "-")
	if i := slices.IndexFunc(All, func(l *Language) bool { return l.Code == code }); i >= 0 {
		return All[i]
	}
	return nil
}

// ParseCode returns the Code that someone means, or "" if they have typed nothing.
func ParseCode(typed string) (string, error) {
	if found := Find(typed); found != nil {
		return found.Code, nil
	}
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	var codes []string
	for _, known := range All {
		codes = append(codes, known.Code)
	}
	return "", blog.Errorf(blog.InvalidParameter, "the language must be one of %s", strings.Join(codes, ", "))
}

// Accepted returns the first language of an Accept-Language header that the site speaks, or nil.
func Accepted(header string) *Language {
	const longest = 256
	tags, _, _ := language.ParseAcceptLanguage(header[:min(len(header), longest)]) // One that cannot be read names none.
	for _, tag := range tags {
		if found := Find(tag.String()); found != nil {
			return found
		}
	}
	return nil
}

// Name is what the language calls itself.
func (l *Language) Name() string { return l.load().Name }

// Scripts returns the texts of the pages' scripts, as the file has them.
func (l *Language) Scripts() map[string]any { return l.load().Scripts }

// Say returns a text in this language.
func (l *Language) Say(text Text) string {
	args := slices.Clone(text.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Text:
			args[i] = l.Say(arg)
		case Format:
			args[i] = l.Say(arg.With())
		case capitalized:
			said := l.Say(arg.Text)
			first, size := utf8.DecodeRuneInString(said)
			args[i] = string(unicode.ToUpper(first)) + said[size:]
		}
	}
	return l.load().printer.Sprintf(string(text.format), args...)
}

// SayStored translates what was stored in English, and leaves what it does not know as it is.
func (l *Language) SayStored(english string) string {
	if own, known := l.load().Texts[english].(string); known {
		return own
	}
	return english
}
