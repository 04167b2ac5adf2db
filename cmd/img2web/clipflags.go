package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/clip"
)

type clipFlags struct {
	FFmpeg     string        `group:"Storage" name:"ffmpeg" placeholder:"PATH|off" help:"The ffmpeg that converts clips, with ffprobe beside it. By default, the one on the PATH. off refuses clips."`
	ClipLength time.Duration `group:"Storage" default:"3m" help:"How long a clip may be."`
	ClipSize   byteSize      `group:"Storage" default:"1GiB" help:"How large a clip's file may be."`
}

func (f *clipFlags) clipConfig() (config clip.Config, err error) {
	if f.ClipLength < time.Second {
		return config, errors.New("--clip-length must be a duration such as 90s or 5m")
	}
	config.MaxLength, config.MaxBytes = f.ClipLength, int64(f.ClipSize)
	switch name := strings.TrimSpace(f.FFmpeg); strings.ToLower(name) {
	case "off":
	case "":
		config.Programs, _ = clip.Find("ffmpeg") // Without it the site takes only pictures.
	default:
		if config.Programs, err = clip.Find(name); err != nil {
			return config, fmt.Errorf("--ffmpeg: %w", err)
		}
	}
	return config, nil
}
