package form

import (
	"cmp"
	"maps"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

func TestNestedParametersReadTheSameInEverySpelling(t *testing.T) {
	for _, sent := range []struct{ query, contentType, body string }{
		{"", "application/json", "\ufeff" + `{"ids":[1,"2"],"home":{"last":"9"},"poll":null,"media":[{"id":1,"alt":"a","focus":{"x":0}},{"id":2,"alt":""}]}`},
		{"home[last]=8", urlEncodedType, "ids[]=1&ids[]=2&home[last]=9&poll[options][]=&media[][id]=1&media[][alt]=a&media[][id]=2&media[][alt]="},
		{"ids=1&ids=2&home%5Blast%5D=9", "", "media[0][id]=1&media[0][alt]=a&media[1][id]=2&media[1][alt]=&media[2][id]=3"},
	} {
		var params Params
		if err := params.parse(sent.query, body{contentType: cmp.Or(sent.contentType, urlEncodedType), data: []byte(sent.body)}, Spec{Nested: true}); err != nil {
			t.Fatalf("%s: %v", sent.body, err)
		}
		alts, err := params.Pairs("media", "id", "alt")
		if err != nil || !maps.Equal(alts, map[string]string{"1": "a", "2": ""}) || strings.Join(params.Texts("ids"), " ") != "1 2" ||
			params.Text("home[last]") != "9" || params.HasWithin("poll") || !params.HasWithin("home") {
			t.Errorf("%s gives %v, %v", sent.body, params.values, err)
		}
	}
}

func FuzzNestedParameters(f *testing.F) {
	f.Add(`{"a":[{"id":1,"alt":null},[true]]}`)
	f.Add(strings.Repeat(`{"a":`, 500) + "1" + strings.Repeat("}", 500))
	f.Add("[]")
	f.Fuzz(func(t *testing.T, text string) {
		var params Params
		if err := params.parse("", body{contentType: "application/json", data: []byte(text)}, Spec{Nested: true}); blog.CodeOf(err) == blog.Internal || len(params.values) > maxFields {
			t.Errorf("%d values, and the error %v", len(params.values), err)
		}
	})
}
