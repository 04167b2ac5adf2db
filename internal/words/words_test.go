package words

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEachLanguageHasEveryTextAndNoOther(t *testing.T) {
	used := readSource(t)
	for _, language := range All {
		own := language.load()
		for _, part := range []struct {
			used map[string]bool
			has  map[string]any
		}{{used.texts, own.Texts}, {used.scripts, own.Scripts}} {
			for text := range part.has {
				if !part.used[text] {
					t.Errorf("%s has the unused text %q", language.Code, text)
				}
			}
			for text := range part.used {
				if part.has[text] == nil && language != English {
					t.Errorf("%s lacks %q", language.Code, text)
				}
			}
		}
	}
}

var tag = regexp.MustCompile(`<[a-z/][^>]*>`)

func TestEachTranslationTakesItsValuesAndKeepsItsMarkup(t *testing.T) {
	samples := map[byte]any{'d': 21, 'f': 2.0, 'v': 2.5, 's': "x", 'q': "x"}
	for _, language := range All {
		for english := range language.load().Texts {
			var args []any
			for _, each := range verb.FindAllString(strings.ReplaceAll(english, "%%", ""), -1) {
				args = append(args, samples[each[len(each)-1]])
			}
			said := language.Say(Format(english).With(args...))
			if said == "" || strings.Contains(said, "%!") {
				t.Errorf("%s says %q as %q", language.Code, english, said)
			}
			// Errors are never markup.
			if want, got := tag.FindAllString(english, -1), tag.FindAllString(said, -1); !strings.Contains(english, "<token>") && !slices.Equal(want, got) {
				t.Errorf("%s has the markup %q for %q", language.Code, got, english)
			}
		}
	}
}

func TestNumbersAndDatesFollowTheLanguage(t *testing.T) {
	date := time.Date(2025, time.May, 3, 0, 0, 0, 0, time.UTC)
	texts := Join(" | ", New("%d posts", 1), New("%d posts", 3), New("%d posts", 11), New("%d posts", 21), New("%d posts", 12345), Date(date), Size(1536))
	for code, want := range map[string]string{
		"en": "1 post | 3 posts | 11 posts | 21 posts | 12,345 posts | 3 May 2025 | 1.5 KiB",
		"es": "1 publicación | 3 publicaciones | 11 publicaciones | 21 publicaciones | 12.345 publicaciones | 3 may 2025 | 1,5 KiB",
		"de": "1 Beitrag | 3 Beiträge | 11 Beiträge | 21 Beiträge | 12.345 Beiträge | 3. Mai 2025 | 1,5 KiB",
		"ru": "1 пост | 3 поста | 11 постов | 21 пост | 12\u00a0345 постов | 3 мая 2025 | 1,5 КиБ",
	} {
		if got := Find(code).Say(texts); got != want {
			t.Errorf("%s says %q", code, got)
		}
	}
}

func TestSomeonesTextIsNeverTranslatedOrTakenForAFormat(t *testing.T) {
	for _, text := range []string{"Settings", "100%s ${x}"} {
		if got := Find("de").Say(Verbatim(text)); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestALanguageIsFoundAsPeopleAndBrowsersNameIt(t *testing.T) {
	for _, typed := range []string{"de", " DE ", "de-AT", "de_CH"} {
		if code, err := ParseCode(typed); code != "de" || err != nil {
			t.Errorf("%q is %q, %v", typed, code, err)
		}
	}
	if _, err := ParseCode("fr"); err == nil || !strings.Contains(err.Error(), "de, en, es, ru") {
		t.Errorf("French gives %v", err)
	}
	for header, want := range map[string]*Language{"fr-CH, fr;q=0.9, ru;q=0.7, es;q=0.8": Find("es"), "ru-RU,en;q=0.5": Find("ru"), "fr": nil, "*": nil, ";;": nil, "": nil} {
		if got := Accepted(header); got != want {
			t.Errorf("%q gives %v", header, got)
		}
	}
}
