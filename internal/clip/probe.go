package clip

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// maxPixels is that of 8K.
const maxPixels = 8192 * 4320

// No other decoder ever sees an upload.
var (
	videoCodecs = []string{"h264", "hevc", "vp8", "vp9", "av1", "mpeg4", "h263", "mjpeg", "prores"}
	soundCodecs = []string{"aac", "opus", "vorbis", "mp3", "ac3", "eac3", "alac", "amr_nb", "pcm_s16le", "pcm_s16be", "pcm_s24le", "pcm_s24be", "pcm_u8"}
	// These are ffmpeg's own names for some of those, and then what ffprobe opens for subtitles and covers.
	otherDecoders = []string{"libdav1d", "libaom-av1", "mp3float", "amrnb", "mov_text", "webvtt", "cc_dec", "png"}
	decoders      = strings.Join(slices.Concat(videoCodecs, soundCodecs, otherDecoders), ",")
)

var (
	errCoding     = blog.Errorf(blog.UnsupportedFormat, "the clip's picture or sound is coded in a way that is not supported; save it as H.264 with AAC")
	errEnormous   = blog.Errorf(blog.TooLarge, "the clip is larger than 8K; scale it down")
	errUnreadable = blog.Errorf(blog.DamagedImage, "the clip could not be read; save a fresh copy and upload that")
)

// Source is an upload that has been looked over, and not decoded.
type Source struct {
	// Format has its upright size.
	Format blog.Format
	Length time.Duration
	// TakenAt is zero if the file does not say.
	TakenAt time.Time

	file    *File
	demuxer string
	video   stream
	// sound is nil for a silent clip.
	sound *stream
}

// input names the demuxer, so that no playlist can pass for a clip and lead to other files.
func (s *Source) input() []string {
	return []string{
		"-protocol_whitelist", "file", "-format_whitelist", s.demuxer, "-codec_whitelist", decoders,
		"-max_pixels", strconv.Itoa(maxPixels), "-max_streams", "32", "-f", s.demuxer, "-i", s.file.address(),
	}
}

// report is what ffprobe prints.
type report struct {
	Streams []stream
	Format  struct {
		Duration float64 `json:",string"`
		Tags     map[string]string
	}
}

type stream struct {
	Index         int
	Type          string `json:"codec_type"`
	Codec         string `json:"codec_name"`
	Profile       string
	Width, Height int
	Channels      int
	Pixels        string `json:"pix_fmt"`
	PixelShape    string `json:"sample_aspect_ratio"`
	Fields        string `json:"field_order"`
	Matrix        string `json:"color_space"`
	Transfer      string `json:"color_transfer"`
	Disposition   struct {
		IsCover int `json:"attached_pic"`
	}
	SideData []sideData `json:"side_data_list"`
}

type sideData struct {
	DisplayMatrix string
	Rotation      float64
	DolbyProfile  int `json:"dv_profile"`
}

// Inspect refuses an upload that is past a limit or cannot be served. Damage may also show only later.
func (c *Converter) Inspect(ctx context.Context, file *File) (*Source, error) {
	head, err := io.ReadAll(io.LimitReader(file.Open(), HeadBytes))
	if err != nil {
		return nil, diskError(err)
	}
	kind, isKnown := containerOf(head)
	if !isKnown {
		return nil, blog.Errorf(blog.UnsupportedFormat, "the file is not a clip in a known format; send MP4, MOV or WebM")
	}
	source := &Source{file: file, demuxer: kind.demuxer, Format: blog.Format{ContentType: kind.contentType, Bytes: int(file.Size), Sum: file.Sum}}
	var found report
	err = c.run(ctx, run{
		program: c.config.FFprobe, args: append(source.input(), "-show_streams", "-show_format", "-of", "json"),
		read: func(output *bufio.Reader) error { return json.NewDecoder(output).Decode(&found) },
	})
	if err != nil {
		return nil, err
	}
	if err := source.describe(found); err != nil {
		return nil, err
	}
	if err := c.checkLength(source.Length); err != nil {
		return nil, err
	}
	if source.Fits() {
		return source, nil
	}
	// A pass without decoding shows in a moment what transcoding would find only at its end.
	return source, c.write(ctx, source, 0, []string{"-c", "copy", "-f", "null", "-"}, func(float64) {})
}

func (s *Source) describe(found report) error {
	video := slices.IndexFunc(found.Streams, func(s stream) bool { return s.Type == "video" && s.Disposition.IsCover == 0 })
	if video < 0 {
		return blog.Errorf(blog.UnsupportedFormat, "the file has no moving picture")
	}
	s.video = found.Streams[video]
	if sound := slices.IndexFunc(found.Streams, func(s stream) bool { return slices.Contains(soundCodecs, s.Codec) }); sound >= 0 {
		s.sound = &found.Streams[sound]
	}
	const dolbyWithoutBase = 5
	switch hasSound := slices.ContainsFunc(found.Streams, func(s stream) bool { return s.Type == "audio" }); {
	case !slices.Contains(videoCodecs, s.video.Codec), hasSound && s.sound == nil,
		slices.ContainsFunc(s.video.SideData, func(data sideData) bool { return data.DolbyProfile == dolbyWithoutBase }):
		return errCoding
	case s.video.Width*s.video.Height > maxPixels:
		return errEnormous
	case s.video.Width < 2 || s.video.Height < 2:
		return errUnreadable
	}
	s.Format.Width, s.Format.Height = s.video.uprightSize()
	// A header may claim more than a Duration holds.
	s.Length, s.TakenAt = time.Duration(max(0, min(found.Format.Duration, math.MaxInt32))*float64(time.Second)), takenAt(found.Format.Tags)
	return nil
}

// stretch is how much wider than high a pixel is.
func (s stream) stretch() float64 {
	const most = 4
	across, down, _ := strings.Cut(s.PixelShape, ":")
	width, _ := strconv.ParseFloat(across, 64) // What is no number is no shape.
	height, _ := strconv.ParseFloat(down, 64)
	if width <= 0 || height <= 0 {
		return 1
	}
	return min(max(width/height, 1.0/most), most)
}

func (s stream) uprightSize() (width, height int) {
	width, height = int(math.Round(float64(s.Width)*s.stretch())), s.Height
	if slices.ContainsFunc(s.SideData, func(data sideData) bool { return math.Abs(math.Remainder(data.Rotation, 180)) == 90 }) {
		return height, width
	}
	return width, height
}

// takenAt prefers Apple's time, which has the camera's offset and outlasts an edit.
func takenAt(tags map[string]string) time.Time {
	byApple, _ := time.Parse("2006-01-02T15:04:05Z0700", tags["com.apple.quicktime.creationdate"]) // Either may be absent.
	byHeader, _ := time.Parse(time.RFC3339, tags["creation_time"])
	// Programs that know no time write the start of their clock.
	if byHeader.Year() <= 1970 {
		byHeader = time.Time{}
	}
	return cmp.Or(byApple, byHeader)
}
