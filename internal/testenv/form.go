package testenv

import (
	"bytes"
	"mime/multipart"
	"testing"
)

// MultipartForm sends images as files, and the pairs as fields.
func MultipartForm(t testing.TB, images [][]byte, pairs ...string) (contentType string, body []byte) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for _, image := range images {
		file, err := form.CreateFormFile("image_binary_format", "photo.JPG")
		Check(t, err)
		_, err = file.Write(image)
		Check(t, err)
	}
	for i := 0; i < len(pairs); i += 2 {
		Check(t, form.WriteField(pairs[i], pairs[i+1]))
	}
	Check(t, form.Close())
	return form.FormDataContentType(), buffer.Bytes()
}
