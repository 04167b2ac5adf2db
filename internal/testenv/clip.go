package testenv

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/clip"
)

// Clips returns the settings of a site that takes clips.
func Clips(t testing.TB) clip.Config {
	programs, err := clip.Find(Tool(t, "ffmpeg"))
	Check(t, err)
	return clip.Config{Programs: programs}
}

// FFmpeg runs it with arguments that have no spaces, and returns what it printed.
func FFmpeg(t testing.TB, args string) []byte {
	t.Helper()
	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), Tool(t, "ffmpeg"), strings.Fields("-nostdin -v error -y "+args)...)
	command.Stderr = &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("ffmpeg %s: %v\n%s", args, err, &log)
	}
	return output
}

// Scene is the input of a sample clip of 160×96 pixels and two seconds. Its quarters have the Quarters' colours.
// After one second it turns white, and a tone begins.
const Scene = "-f lavfi -i color=0xA02828:s=160x96:r=10:d=2,format=rgb24,drawbox=80:0:80:48:0x289028:t=fill,drawbox=0:48:80:48:0x2828A0:t=fill," +
	"drawbox=80:48:80:48:0x808080:t=fill,drawbox=0:0:160:96:white:t=fill:enable=gte(t\\,1) -f lavfi -i aevalsrc=gte(t\\,1)*sin(3000*t)/2:d=2:s=48000"

// Quarters are those colours, in reading order.
var Quarters = [4][3]int{{0xa0, 0x28, 0x28}, {0x28, 0x90, 0x28}, {0x28, 0x28, 0xa0}, {0x80, 0x80, 0x80}}

// These encode the Scene: so that a site can copy it, and so that it must transcode it.
const (
	H264 = "-c:v libx264 -preset ultrafast -pix_fmt yuv420p -c:a aac"
	VP8  = "-c:v libvpx -pix_fmt yuv420p -c:a libopus"
)

// Clip returns the Scene as a file with an extension, such as mp4, made with these options.
func Clip(t testing.TB, extension, options string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "clip."+extension)
	FFmpeg(t, Scene+" "+options+" "+path)
	return ReadFile(t, path)
}
