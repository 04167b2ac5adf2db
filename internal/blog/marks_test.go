package blog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

func TestTagsAndMentionsAreFoundAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"#Sunset, #SUNSET and (#sea).":       "[sunset sea] []",
		"#one#two\n#three_3":                 "[one two three_3] []",
		"#Straße #STRASSE #cafe\u0301 #Café": "[strasse café] []",
		"#Москва #ΟΔΟΣ #οδος #हिन्दी #می\u200cروم":             "[москва οδοσ हिन्दी می\u200cروم] []",
		"写真＃東京 ＃ＡＢＣ ＠Ａｄａ":                                      "[東京 abc] [ada]",
		"❤️#love we're #1 in C# &#x27; #️⃣ #":                  "[love] []",
		"https://example.org/a?b=(#top) #kept":                 "[kept] []",
		"example.org/#top example.org/a#b example.org/@ada":    "[] []",
		"Thanks @Ada. And @bob.smith..., @ada's (@cy-d)":       "[] [ada bob.smith cy-d]",
		"ada@example.org @ada@example.org @ @... @Женя":        "[] [женя]",
		"#" + strings.Repeat("a", blog.MaxTagLength+1) + " #b": "[b] []",
	} {
		if got := fmt.Sprint(blog.Tags(text), blog.Mentions(text)); got != want {
			t.Errorf("%q has %s, want %s", text, got, want)
		}
	}
}

func TestOnlyTheFirstTagsAndMentionsCount(t *testing.T) {
	var text strings.Builder
	for i := range 50 {
		fmt.Fprintf(&text, "#t%d @u%d ", i, i)
	}
	tags, mentions := blog.Tags(text.String()), blog.Mentions(text.String())
	if tags[len(tags)-1] != "t29" || mentions[len(mentions)-1] != "u19" {
		t.Errorf("got %v and %v, want the first 30 and 20", tags, mentions)
	}
}

func FuzzMarksAreInOrderAndTagsAreCanonical(f *testing.F) {
	f.Add("#İ#b @c. https://example.org/#d ＃ｅ")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, mark := range blog.Marks(text) {
			if mark.Start < end || mark.End <= mark.Start || mark.End > len(text) {
				t.Fatalf("%+v comes after %d in %q", mark, end, text)
			}
			end = mark.End
			if again := blog.Tags("#" + string(mark.Tag)); mark.Tag != "" && !slices.Equal(again, []blog.Tag{mark.Tag}) {
				t.Errorf("the tag %+q is read again as %+q", mark.Tag, again)
			}
		}
	})
}
