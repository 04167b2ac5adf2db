package mastodon

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"sync"

	"github.com/img2web/img2web/internal/front/route"
)

// Apps need an address for every avatar and header, and these stand in for those that people lack.
const blankAvatarPath, blankHeaderPath = "/api/pictures/avatar.png", "/api/pictures/header.png"

var (
	blankAvatar = drawOnce(400, 400, func(x, y int) bool {
		within := func(middleY, radius int) bool { return (x-200)*(x-200)+(y-middleY)*(y-middleY) < radius*radius }
		return within(160, 76) || within(410, 150) // a head, and shoulders
	})
	blankHeader = drawOnce(300, 100, func(int, int) bool { return false })
)

// drawOnce returns a function that makes a PNG in two greys, when first asked.
func drawOnce(width, height int, isFigure func(x, y int) bool) func() ([]byte, error) {
	return sync.OnceValues(func() ([]byte, error) {
		picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.Gray{Y: 0x99}, color.Gray{Y: 0xdd}})
		for i := range picture.Pix {
			if isFigure(i%width, i/width) {
				picture.Pix[i] = 1
			}
		}
		var file bytes.Buffer
		err := png.Encode(&file, picture)
		return file.Bytes(), err
	})
}

func servePNG(draw func() ([]byte, error)) route.HandleFunc {
	return func(w http.ResponseWriter, _ *route.Request) error {
		file, err := draw()
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "image/png")
		w.Header().Set("Cache-Control", "public, max-age=604800")
		return route.Observe(w).WriteWhole(file)
	}
}
