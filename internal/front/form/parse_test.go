package form

import (
	"bytes"
	"encoding/base64"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
)

func FuzzParams(f *testing.F) {
	f.Add("login=Ada&limit=5", "application/x-www-form-urlencoded", "login=ada&alt=a&alt=b;c")
	f.Add("", "application/json", `{"alt": ["a", null, 1], "caption": null}`)
	f.Add("before=x", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"image_binary_format\"\r\n\r\ndata:,QQ==\r\n--b--\r\n")
	f.Fuzz(func(t *testing.T, query, contentType, body string) {
		request := httptest.NewRequestWithContext(t.Context(), "POST", "/", strings.NewReader(body))
		request.URL.RawQuery, request.Header["Content-Type"] = query, []string{contentType}
		params, err := NewReader(1<<20, clip.NewConverter(clip.Config{})).Read(httptest.NewRecorder(), request, Spec{Body: Media})
		defer params.Release()
		if blog.CodeOf(err) == blog.Internal {
			t.Errorf("bad input must not be the server's fault: %v", err)
		}
		for _, image := range params.Texts(ImageParam) {
			if upload, err := decodeUpload(image, params.binary); len(upload) > len(image) || blog.CodeOf(err) == blog.Internal {
				t.Errorf("%q became %q, %v", image, upload, err)
			}
		}
	})
}

func FuzzBase64(f *testing.F) {
	f.Add([]byte{0xfb, 0xef, 0xbe, 0xff})
	f.Add([]byte{0, 0xfb, 0xef, 0xbe})
	f.Fuzz(func(t *testing.T, tail []byte) {
		// Like every image, it does not start with what encodes as a +.
		image := append([]byte("GIF89"), tail...)
		standard := base64.StdEncoding.EncodeToString(image)
		for _, text := range []string{standard, base64.RawURLEncoding.EncodeToString(image), strings.ReplaceAll(standard, "+", " "), "data:;base64," + standard + "\n"} {
			if got, ok := decodeBase64(text); !ok || !bytes.Equal(got, image) {
				t.Errorf("%q became %x, want %x", text, got, image)
			}
		}
	})
}
