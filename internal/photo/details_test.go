package photo

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

func TestDetailsAreTidied(t *testing.T) {
	type values = map[format.Field][]string
	for name, tt := range map[string]struct {
		values values
		want   blog.Details
	}{
		"a make in the model":  {values{format.Make: {"Canon"}, format.Model: {"Canon EOS R6"}}, blog.Details{Camera: "Canon EOS R6"}},
		"a company's name":     {values{format.Make: {"OLYMPUS IMAGING CORP.  "}, format.Model: {"E-M5"}}, blog.Details{Camera: "OLYMPUS E-M5"}},
		"a make's second word": {values{format.Make: {"EASTMAN KODAK COMPANY"}, format.Model: {"Kodak Z990"}}, blog.Details{Camera: "Kodak Z990"}},
		"a make of two words":  {values{format.Make: {"Phase One"}, format.Model: {"IQ4"}}, blog.Details{Camera: "Phase One IQ4"}},
		"a make alone":         {values{format.Make: {"Leica"}}, blog.Details{Camera: "Leica"}},
		"an unreduced second":  {values{format.Exposure: {"2506/1000000"}}, blog.Details{Exposure: "1/399"}},
		"most of a second":     {values{format.Exposure: {"6/10"}}, blog.Details{Exposure: "0.6"}},
		"whole seconds":        {values{format.Exposure: {"300/10"}}, blog.Details{Exposure: "30"}},
		"a long fraction":      {values{format.Aperture: {"1244236/699009"}}, blog.Details{Aperture: 1.78}},
		"the first sound one":  {values{format.ISO: {"0", "200", "400"}}, blog.Details{ISO: 200}},
		"no numbers":           {values{format.Exposure: {"1/0"}, format.Aperture: {"0/0", "NaN"}, format.ISO: {"1e99"}, format.FocalLength: {"-5"}}, blog.Details{}},
		"blanks":               {values{format.Lens: {"----", "0.0 mm f/0.0"}, format.Artist: {"  ", "unknown"}}, blog.Details{}},
		"controls":             {values{format.Artist: {"Ada\n\u202eL\x07"}}, blog.Details{Artist: "Ada L"}},
		"too long":             {values{format.Copyright: {strings.Repeat("é", 500)}}, blog.Details{Copyright: strings.Repeat("é", 100)}},
	} {
		if got := details(format.Metadata{Values: tt.values}); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tt.want)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, _ := Describe(data)
		if _, err := json.Marshal(got.Details); err != nil {
			t.Error(err)
		}
		for _, text := range []string{got.Caption, got.Alt, got.Details.Camera, got.Details.Lens, got.Details.Artist, got.Details.Copyright} {
			if err := blog.CheckText("text", text, blog.MaxCaptionLength); err != nil {
				t.Error(err)
			}
		}
	})
}
