package clip_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/testenv"
)

type converted struct {
	source *clip.Source
	poster []byte
	path   string
}

func convert(t *testing.T, config clip.Config, upload io.Reader) (result converted, _ error) {
	converter := clip.NewConverter(config)
	file, err := converter.Spool(upload)
	if err != nil {
		return result, err
	}
	defer file.Close()
	if result.source, err = converter.Inspect(t.Context(), file); err != nil {
		return result, err
	}
	made, err := converter.Convert(t.Context(), result.source, func(float64) {})
	if err != nil {
		return result, err
	}
	defer made.Close()
	data, err := io.ReadAll(made.Open())
	testenv.Check(t, err)
	result.path = saved(t, data)
	result.poster, err = converter.Poster(t.Context(), result.source)
	return result, err
}

func saved(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "clip.mp4")
	testenv.Check(t, os.WriteFile(path, data, 0o600))
	return path
}

const (
	place = " -metadata location=+48.8577+002.2950/ -metadata com.apple.quicktime.location.ISO6709=+48.8577+002.2950/ -metadata model=Phone9 -movflags use_metadata_tags"
	hevc  = "-c:v libx265 -preset ultrafast -x265-params log-level=none -tag:v hvc1 -c:a aac "
	// White is at 203 nits in these.
	toHDR = "-vf format=gbrp,zscale=tin=bt709:pin=bt709:t=%[1]s:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le -color_trc %[1]s -color_primaries bt2020 -colorspace bt2020nc"
)

// turned is the Scene as a phone that is held upright stores it.
func turned(t *testing.T, options string) []byte {
	file := testenv.Clip(t, "mov", "-vf transpose=cclock "+options)
	const matrixAt = 44 // from the name of a track's header
	matrix := bytes.Index(file, []byte("tkhd")) + matrixAt
	_, err := binary.Encode(file[matrix:], binary.BigEndian, []int32{0, 1 << 16, 0, -1 << 16, 0})
	testenv.Check(t, err)
	return file
}

// withDolbyVision marks an HEVC track as phones do. It has no layer of Dolby's, which only a licensed encoder makes.
func withDolbyVision(t *testing.T, profile byte) []byte {
	file := testenv.Clip(t, "mov", hevc+fmt.Sprintf(toHDR, "arib-std-b67"))
	// It takes the place of a box that is as long, and not needed.
	box := bytes.LastIndex(file, []byte("pasp"))
	copy(file[box:], append([]byte("dvvC"), 1, 0, profile<<1, 0x25, 0x40, 0, 0, 0))
	return file
}

func TestEachKindComesOutUprightInItsColoursAndInStep(t *testing.T) {
	config := testenv.Clips(t)
	for _, kind := range []struct {
		name, extension, options string
		make                     func(*testing.T) []byte
		fits, isSilent           bool
		size                     image.Point
	}{
		{name: "H.264", extension: "mp4", options: testenv.H264 + place + " -bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+Phone9", fits: true},
		{name: "silent, with a timecode track", extension: "mov", options: testenv.H264 + " -an -timecode 01:00:00:00" + place, fits: true, isSilent: true},
		{name: "with subtitles, as a drone writes its place", fits: true, make: func(t *testing.T) []byte {
			return testenv.Clip(t, "mp4", "-f srt -i "+saved(t, []byte("1\n00:00:00,000 --> 00:00:02,000\n48.8577\n"))+" -c:s mov_text "+testenv.H264)
		}},
		{name: "uncompressed sound", extension: "mov", options: testenv.H264 + " -c:a pcm_s16le", fits: true},
		{name: "HEVC", extension: "mov", options: hevc + "-pix_fmt yuv420p" + place},
		{name: "HLG", extension: "mov", options: hevc + fmt.Sprintf(toHDR, "arib-std-b67")},
		{name: "PQ", extension: "mp4", options: hevc + fmt.Sprintf(toHDR, "smpte2084")},
		{name: "Dolby Vision", make: func(t *testing.T) []byte { return withDolbyVision(t, 8) }},
		{name: "rotated", make: func(t *testing.T) []byte { return turned(t, testenv.H264+place) }},
		{name: "variable rate", extension: "mp4", options: hevc + `-pix_fmt yuv420p -vf select=not(between(n\,2\,8)) -vsync vfr`},
		{name: "WebM as a browser records it", extension: "webm", options: testenv.VP8 + " -live 1"},
		{name: "over 1080p", extension: "mp4", options: testenv.H264 + " -vf fps=2,scale=2000:1200:out_color_matrix=bt709", size: image.Pt(1800, 1080)},
	} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			var upload []byte
			if kind.make != nil {
				upload = kind.make(t)
			} else {
				upload = testenv.Clip(t, kind.extension, kind.options)
			}
			result, err := convert(t, config, bytes.NewReader(upload))
			testenv.Check(t, err)
			if result.source.Fits() != kind.fits || (result.source.Length-2*time.Second).Abs() > time.Second/4 {
				t.Errorf("fits is %t, and the length %v", result.source.Fits(), result.source.Length)
			}
			size := cmp.Or(kind.size, image.Pt(160, 96))
			checkPoster(t, result.poster, size)
			checkFrames(t, result.path)
			checkFile(t, result.path, size, kind.isSilent)
			if !kind.isSilent {
				checkSound(t, result.path)
			}
		})
	}
}

func checkColour(t *testing.T, what string, quarter int, got [3]int) {
	for channel, want := range testenv.Quarters[quarter] {
		if difference := got[channel] - want; difference*difference > 10*10 {
			t.Errorf("quarter %d of %s is %v, want %v", quarter, what, got, testenv.Quarters[quarter])
			return
		}
	}
}

func checkPoster(t *testing.T, file []byte, size image.Point) {
	poster, err := jpeg.Decode(bytes.NewReader(file))
	testenv.Check(t, err)
	if poster.Bounds().Size() != size {
		t.Fatalf("the poster is %v, want %v", poster.Bounds().Size(), size)
	}
	for quarter := range 4 {
		r, g, b, _ := poster.At(size.X*(1+quarter%2*2)/4, size.Y*(1+quarter/2*2)/4).RGBA()
		checkColour(t, "the poster", quarter, [3]int{int(r >> 8), int(g >> 8), int(b >> 8)})
	}
}

// checkFrames reads ten a second, as a player that knows no rotation would.
func checkFrames(t *testing.T, path string) {
	const side = 16
	pixels := testenv.FFmpeg(t, "-noautorotate -i "+path+" -vf fps=10,format=rgb24,scale=16:16 -f rawvideo -")
	at := func(frame, quarter int) (colour [3]int) {
		start := 3 * (frame*side*side + side*(4+quarter/2*8) + 4 + quarter%2*8)
		return [3]int{int(pixels[start]), int(pixels[start+1]), int(pixels[start+2])}
	}
	for quarter := range 4 {
		checkColour(t, "the frame before the flash", quarter, at(9, quarter))
	}
	if flash := at(10, 0); slices.Min(flash[:]) < 200 {
		t.Errorf("the frame at one second is %v, and not white", flash)
	}
}

func checkSound(t *testing.T, path string) {
	levels := testenv.FFmpeg(t, "-i "+path+" -af aresample=8000:first_pts=0 -ac 1 -f u8 -")
	begins := time.Duration(slices.IndexFunc(levels, func(level byte) bool { return level > 150 })) * time.Second / 8000
	if (begins - time.Second).Abs() > 45*time.Millisecond {
		t.Errorf("the tone begins at %v, and the flash at 1s", begins)
	}
}

func checkFile(t *testing.T, path string, size image.Point, isSilent bool) {
	tags, err := exec.CommandContext(t.Context(), testenv.Tool(t, "exiftool"), "-a", "-ee", "-S", path).Output()
	testenv.Check(t, err)
	tracks := regexp.MustCompile(`(?m)^(?:CompressorID|AudioFormat|OtherFormat|MetaFormat|ImageSize|Rotation): (.*)$`).FindAllStringSubmatch(string(tags), -1)
	var got []string
	for _, track := range tracks {
		got = append(got, track[1])
	}
	want := fmt.Sprintf("avc1 mp4a %dx%d 0", size.X, size.Y)
	if isSilent {
		want = strings.Replace(want, " mp4a", "", 1)
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the file has %q, want %q", got, want)
	}
	file := testenv.ReadFile(t, path)
	_, afterName, isListed := bytes.Cut(tags, []byte("FileType"))
	if !isListed || regexp.MustCompile(`GPS|Location|HLG|2084|2020`).Match(afterName) || regexp.MustCompile(`48\.8577|Phone9|dvvC`).Match(file) {
		t.Errorf("a place, a device or HDR is left in:\n%s", tags)
	}
	if bytes.Index(file, []byte("moov")) > bytes.Index(file, []byte("mdat")) {
		t.Error("the index comes last, so the clip cannot start at once")
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestHostileFilesAreRefusedAndReachNothing(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testenv.Check(t, err)
	called := make(chan bool, 1)
	go func() {
		_, err := listener.Accept()
		called <- err == nil
	}()
	config := testenv.Clips(t)
	config.MaxLength, config.MaxBytes = 5*time.Second, 1<<20
	whole, webm := testenv.Clip(t, "mp4", testenv.H264+" -movflags +faststart"), testenv.Clip(t, "webm", testenv.VP8)
	playlist := "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttp://" + listener.Addr().String() + "/a.ts\n#EXTINF:2,\n" + saved(t, whole) + "\n#EXT-X-ENDLIST\n"
	long := " -vf setpts=PTS*100 -vsync vfr -an"
	huge := testenv.Clip(t, "mp4", "-vf scale=8400:4400 -frames:v 1 -an -c:v mjpeg -q:v 31")
	indexLast := testenv.Clip(t, "mp4", testenv.H264)
	for name, test := range map[string]struct {
		file []byte
		want string
	}{
		"a playlist":                {[]byte(playlist), "not a clip in a known format"},
		"a list of files":           {[]byte("ffconcat version 1.0\nfile " + saved(t, whole)), "not a clip in a known format"},
		"a playlist after a header": {append(whole[:32:32], playlist...), "cut short"},
		"cut in its frames":         {whole[:len(whole)*3/4], "cut short"},
		"cut in its last frame":     {whole[:len(whole)-3], "cut short"},
		"cut before its index":      {indexLast[:len(indexLast)/2], "cut short"},
		"a WebM that is cut":        {webm[:len(webm)*3/4], "cut short"},
		"long":                      {testenv.Clip(t, "mp4", testenv.H264+long), "longer than the limit of 0:05"},
		"long, and it does not say": {testenv.Clip(t, "webm", testenv.VP8+long+" -live 1"), "longer than the limit of 0:05"},
		"enormous":                  {huge, "scale it down"},
		"sound alone":               {testenv.Clip(t, "mp4", "-vn"), "no moving picture"},
		"another codec":             {testenv.Clip(t, "mov", "-c:v qtrle -an"), "not supported"},
		"Dolby Vision with no base": {withDolbyVision(t, 5), "not supported"},
	} {
		if _, err := convert(t, config, bytes.NewReader(test.file)); !strings.Contains(blog.MessageOf(err), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
	_, err = convert(t, config, io.MultiReader(bytes.NewReader(whole), endless{}))
	testenv.WantCode(t, "an endless file", err, blog.TooLarge)
	testenv.Check(t, listener.Close())
	if <-called {
		t.Error("a playlist's address was called")
	}
}

func TestAClipIsDatedAsItsCameraSays(t *testing.T) {
	for options, want := range map[string]string{
		"": "0001-01-01T00:00:00Z",
		"-metadata creation_time=2021-05-06T07:08:09Z": "2021-05-06T07:08:09Z",
		"-metadata creation_time=2024-01-01T00:00:00Z -metadata com.apple.quicktime.creationdate=2021-05-06T09:08:09+0200 -movflags use_metadata_tags": "2021-05-06T09:08:09+02:00",
	} {
		result, err := convert(t, testenv.Clips(t), bytes.NewReader(testenv.Clip(t, "mov", testenv.H264+" "+options)))
		testenv.Check(t, err)
		if got := result.source.TakenAt.Format(time.RFC3339); got != want {
			t.Errorf("%q: got %s, want %s", options, got, want)
		}
	}
}

func FuzzEmbedded(f *testing.F) {
	f.Add([]byte("\xff\xd8\xff a still, ftyp and all \x00\x00\x00\x18ftypmp42\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if found := clip.Embedded(file); found != nil && (!bytes.HasSuffix(file, found) || len(found) == len(file) || string(found[4:8]) != "ftyp") {
			t.Errorf("%q is no clip within %q", found, file)
		}
	})
}
