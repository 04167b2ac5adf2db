package clip

import (
	"bufio"
	"context"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Poster returns the first frame as a JPEG.
func (c *Converter) Poster(ctx context.Context, source *Source) (poster []byte, err error) {
	// More threads would each decode a frame that is not wanted.
	args := slices.Concat([]string{"-nostdin", "-threads", "1"}, source.input(), []string{
		"-map", source.video.name(), "-frames:v", "1", "-vf", source.filters("bt601", "pc") + ",format=yuvj420p",
		"-c:v", "mjpeg", "-q:v", "3", "-f", "mjpeg", "pipe:1",
	})
	err = c.run(ctx, run{program: c.config.FFmpeg, args: args, read: func(output *bufio.Reader) (err error) {
		if _, err := output.Peek(1); err != nil {
			return err
		}
		poster, err = io.ReadAll(output)
		return err
	}})
	return poster, err
}

func (s *stream) name() string { return "0:" + strconv.Itoa(s.Index) }

// slowestTranscoding is how many times its own length a clip may take.
const slowestTranscoding = 40

// Convert makes the file that is served. It tells progress what part is done, and corrects the source's Length.
func (c *Converter) Convert(ctx context.Context, source *Source, progress func(done float64)) (*File, error) {
	made, err := newFile()
	if err != nil {
		return nil, err
	}
	// SEI units are where cameras put their own data, such as a place.
	args, transcoding := []string{"-c:v", "copy", "-bsf:v", "filter_units=remove_types=6"}, time.Duration(0)
	if !source.Fits() {
		args, transcoding = source.encoding(), 3*time.Minute+slowestTranscoding*source.Length
		// A last frame may claim to last for ever.
		args = append(args, "-t", strconv.Itoa(int((c.config.MaxLength + lengthGrace).Seconds())))
	}
	if source.sound != nil && source.sound.soundFits() {
		args = append(args, "-c:a", "copy")
	} else {
		args = append(args, "-c:a", "aac", "-b:a", "160k", "-ac", "2", "-af", "aresample=48000:async=1:first_pts=0")
	}
	args = append(args, "-map_metadata", "-1", "-map_chapters", "-1", "-fflags", "+bitexact", "-movflags", "+faststart", "-f", "mp4", "-y", made.address())
	if err = c.write(ctx, source, transcoding, args, progress); err == nil {
		err = made.copy(io.Discard, io.NewSectionReader(made.file, 0, math.MaxInt64))
	}
	if err != nil {
		made.Close()
		return nil, err
	}
	return made, nil
}

// encoding gives a steady frame rate, in which each frame keeps its time.
func (s *Source) encoding() []string {
	args := []string{
		"-vf", s.filters("bt709", "tv") + ",format=yuv420p", "-fpsmax", "60", "-colorspace", "bt709", "-color_range", "tv",
		"-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-maxrate", "8M", "-bufsize", "16M", "-a53cc", "0",
		"-force_key_frames", "expr:gte(t,n_forced*2)", "-threads", threads(),
	}
	if s.video.isHDR() {
		return append(args, "-color_primaries", "bt709", "-color_trc", "bt709")
	}
	return args
}

func threads() string { return strconv.Itoa(min(runtime.GOMAXPROCS(0), maxThreads)) }

// write sends a clip's picture and sound to an output. It goes by the length that it finds, since a header may lack or understate it.
func (c *Converter) write(ctx context.Context, source *Source, transcoding time.Duration, output []string, progress func(float64)) error {
	args := slices.Concat([]string{"-nostdin", "-nostats", "-progress", "pipe:1", "-threads", threads(), "-filter_threads", threads()}, source.input())
	args = append(args, "-map", source.video.name())
	if source.sound != nil {
		args = append(args, "-map", source.sound.name())
	}
	var reached time.Duration
	read := func(printed *bufio.Reader) error {
		lines := bufio.NewScanner(printed)
		for lines.Scan() {
			text, isTime := strings.CutPrefix(lines.Text(), "out_time_us=")
			microseconds, _ := strconv.ParseInt(text, 10, 64) // At first it is N/A.
			if isTime && microseconds > 0 {
				reached = time.Duration(microseconds) * time.Microsecond
				progress(reached.Seconds() / max(reached, source.Length).Seconds())
			}
		}
		return lines.Err()
	}
	if err := c.run(ctx, run{program: c.config.FFmpeg, args: append(args, output...), transcoding: transcoding, read: read}); err != nil {
		return err
	}
	source.Length = max(source.Length, reached)
	return c.checkLength(source.Length)
}

// Served describes the file that Convert has made of the source.
func (s *Source) Served(made *File) blog.Format {
	width, height := s.Size()
	return blog.Format{ContentType: "video/mp4", Width: width, Height: height, Bytes: int(made.Size), Sum: made.Sum}
}

// Seconds is Length as a post holds it, and is never 0.
func (s *Source) Seconds() float32 {
	return float32(max(0.01, s.Length.Round(10*time.Millisecond).Seconds()))
}
