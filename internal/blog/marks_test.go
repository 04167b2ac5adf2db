package blog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

func handles(text string) (found []string) {
	for _, mark := range blog.Marks(text) {
		if mark.Handle != "" {
			found = append(found, mark.Handle)
		}
	}
	return found
}

func TestTagsAndMentionsAreFoundAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"#Sunset, #SUNSET and (#sea).":       "[sunset sea] []",
		"#one#two\n#three_3":                 "[one two three_3] []",
		"#Straße #STRASSE #cafe\u0301 #Café": "[strasse café] []",
		"#Москва #ΟΔΟΣ #οδος #हिन्दी #می\u200cروم":             "[москва οδοσ हिन्दी می\u200cروم] []",
		"写真＃東京 ＃ＡＢＣ ＠Ａｄａ":                                      "[東京 abc] [Ａｄａ]",
		"❤️#love we're #1 in C# &#x27; #️⃣ #":                  "[love] []",
		"https://example.org/a?b=(#top) #kept":                 "[kept] []",
		"example.org/#top example.org/a#b example.org/@ada":    "[] []",
		"Thanks @Ada. And @bob.smith..., @ada's (@cy-d)":       "[] [Ada. bob.smith... ada cy-d]",
		"ada@example.org @ada@example.org @ @... @Женя":        "[] [ada@example.org ... Женя]",
		"#" + strings.Repeat("a", blog.MaxTagLength+1) + " #b": "[b] []",
	} {
		if got := fmt.Sprint(blog.Tags(text), handles(text)); got != want {
			t.Errorf("%q has %s, want %s", text, got, want)
		}
	}
}

func TestOnlyTheFirstMarksCount(t *testing.T) {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "#t%d @u%d www.example.org ", i, i)
	}
	if tags, marks := blog.Tags(text.String()), blog.Marks(text.String()); tags[len(tags)-1] != "t29" || len(marks) != 150 {
		t.Errorf("got %v and %d marks, want the first 30 tags, and 50 marks of each kind", tags, len(marks))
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

func TestPunctuationOfAnyScriptEndsALink(t *testing.T) {
	const umi = "https://example.org/umi"
	for text, want := range map[string]string{
		"写真はこちら " + umi + "。きれいでした":                   umi,
		umi + "、" + umi + "2！と#海":                     umi + " " + umi + "2 #海",
		umi + "，很美":                                   umi,
		"「" + umi + "」を見て":                            umi,
		"（" + umi + "）です":                             umi,
		umi + "…それで":                                  umi,
		umi + "،ثم " + umi + "؟نعم " + umi + "।और":    umi + " " + umi + " " + umi,
		"«" + umi + "»-ссылка “" + umi + "”는":         umi + " " + umi,
		"(" + umi + ").":                              umi,
		"https://example.org/wiki/海_(歌)":              "https://example.org/wiki/海_(歌)",
		"https://example.org/wiki/ジョン・レノン?a=1,2;b=3。": "https://example.org/wiki/ジョン・レノン?a=1,2;b=3",
	} {
		var links []string
		for _, mark := range blog.Marks(text) {
			links = append(links, text[mark.Start:mark.End])
		}
		if got := strings.Join(links, " "); got != want {
			t.Errorf("%q links %q, want %q", text, got, want)
		}
	}
}

func TestFoldingAgainChangesNothing(t *testing.T) {
	for r := range rune(0x20000) {
		if once := blog.Fold(string(r)); blog.Fold(once) != once {
			t.Fatalf("%U folds to %+q, and that to %+q", r, once, blog.Fold(once))
		}
	}
}
