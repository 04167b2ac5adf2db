package e2e_test

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/phototest"
	"github.com/img2web/img2web/internal/testenv"
)

// largestPhoto is what a phone's 200 MP sensor gives.
var largestPhoto = image.Pt(16320, 12240)

// grainy has vips save a grey picture with so much grain, which sets the length of the file.
func grainy(t testing.TB, size image.Point, grain int, suffix string) []byte {
	dir := t.TempDir()
	for _, command := range []string{
		fmt.Sprintf("gaussnoise noise.v 512 512 --sigma %d --seed 1", grain),
		"cast noise.v grey.png uchar",
		"colourspace grey.png tile.v srgb",
		fmt.Sprintf("embed tile.v picture%s 0 0 %d %d --extend repeat", suffix, size.X, size.Y),
	} {
		vips := exec.CommandContext(t.Context(), testenv.Tool(t, "vips"), strings.Fields(command)...)
		vips.Dir = dir
		if output, err := vips.CombinedOutput(); err != nil {
			t.Fatalf("vips %s: %v\n%s", command, err, output)
		}
	}
	extension, _, _ := strings.Cut(suffix, "[")
	return testenv.ReadFile(t, filepath.Join(dir, "picture"+extension))
}

func largestHEIC(t testing.TB, grain int) []byte {
	tile := grainy(t, image.Pt(512, 512), grain, ".heic[Q=50,bitdepth=8,strip]")
	return phototest.TiledHEIC(largestPhoto, 512, func(image.Point) []byte { return tile })
}

// serveWithSmallMemory takes its memory settings from the small server's unit.
func serveWithSmallMemory(t testing.TB, env ...string) *testenv.Server {
	server := testenv.NewServer(t)
	server.Env = env
	for line := range strings.Lines(string(testenv.ReadFile(t, testenv.Path("deploy", "img2web@.service")))) {
		if setting, isSetting := strings.CutPrefix(line, "Environment="); isSetting && strings.Contains(setting, "MiB") {
			server.Env = append(server.Env, strings.TrimSpace(setting))
		}
	}
	server.Start()
	return server
}

func postAsFile(t testing.TB, author *testenv.Client, upload []byte) testenv.Post {
	contentType, body := testenv.MultipartForm(t, [][]byte{upload})
	return author.Send("POST", "/post", contentType, body).Post()
}

// peakWithChildren adds the peaks of a server and of its decoders, which outlive an upload.
func peakWithChildren(t testing.TB, server *testenv.Server) int64 {
	_, total := server.RSS()
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", server.PID()))
	for _, list := range lists {
		children, _ := os.ReadFile(list) // A thread may have ended.
		for child := range strings.FieldsSeq(string(children)) {
			pid, err := strconv.Atoi(child)
			testenv.Check(t, err)
			_, peak := testenv.RSS(t, pid)
			total += peak
		}
	}
	return total
}

func TestTheLargestHEICIsPostedWithinTheSmallServersMemory(t *testing.T) {
	testenv.Slow(t)
	// It has no grain, which is quick to decode, and is as long as an upload may be.
	upload := make([]byte, blog.MaxUploadBytes)
	copy(upload, largestHEIC(t, 0))
	server := serveWithSmallMemory(t)
	served := postAsFile(t, server.SignUp("ada"), upload).Images[0]
	if served.Width != 2048 || served.Height != 1536 {
		t.Errorf("it is served at %d×%d", served.Width, served.Height)
	}
	peak := peakWithChildren(t, server)
	t.Logf("peak RSS with children: %d MiB", peak>>20)
	if peak > 640<<20 {
		t.Errorf("the server and its decoders took %d MiB", peak>>20)
	}
}

func BenchmarkLargestPhoto(b *testing.B) {
	heic, jpeg := largestHEIC(b, 8), grainy(b, largestPhoto, 8, ".jpg[Q=89,strip]")
	for _, tt := range []struct {
		name, heicDecoder string
		upload            []byte
	}{{"HEIC-system", "", heic}, {"HEIC-embedded", "embedded", heic}, {"JPEG", "", jpeg}} {
		b.Run(tt.name, func(b *testing.B) {
			server := serveWithSmallMemory(b, "IMG2WEB_HEIC_DECODER="+tt.heicDecoder)
			ada := server.SignUp("ada")
			for b.Loop() {
				postAsFile(b, ada, tt.upload)
			}
			b.ReportMetric(float64(len(tt.upload)>>20), "upload-MiB")
			b.ReportMetric(float64(peakWithChildren(b, server)>>20), "peak-MiB")
		})
	}
}
