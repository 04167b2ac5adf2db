package clip

import (
	"fmt"
	"math"
	"slices"
)

// The longer and the shorter side of 1080p.
const longSide, shortSide = 1920, 1080

// Size is that of the served clip. H.264 wants even sides.
func (s *Source) Size() (width, height int) {
	width, height = s.Format.Width, s.Format.Height
	scale := min(1, longSide/float64(max(width, height)), shortSide/float64(min(width, height)))
	even := func(side int) int { return max(2, int(math.Round(scale*float64(side)))/2*2) }
	return even(width), even(height)
}

// Fits reports whether the picture can be served as it is coded, which takes a moment where transcoding takes minutes.
func (s *Source) Fits() bool {
	width, height := s.Size()
	video := s.video
	return video.Codec == "h264" && width == video.Width && height == video.Height &&
		slices.Contains([]string{"Constrained Baseline", "Baseline", "Main", "High"}, video.Profile) &&
		slices.Contains([]string{"yuv420p", "yuvj420p"}, video.Pixels) &&
		!video.isHDR() && !video.isInterlaced() && video.stretch() == 1 &&
		!slices.ContainsFunc(video.SideData, func(data sideData) bool { return data.DisplayMatrix != "" })
}

func (s *stream) soundFits() bool { return s.Codec == "aac" && s.Channels <= 2 }

// isHDR is also true of the Dolby Vision that phones write, whose base layer is PQ or HLG.
func (s stream) isHDR() bool { return s.Transfer == "smpte2084" || s.Transfer == "arib-std-b67" }

func (s stream) isInterlaced() bool {
	return slices.Contains([]string{"tt", "bb", "tb", "bt"}, s.Fields)
}

// toneMap treats light as package photo does: white is 203 nits, and half of that stays as it is.
const toneMap = "zscale=pin=bt2020:min=bt2020nc:t=linear:npl=203,format=gbrpf32le,zscale=p=bt709," +
	"tonemap=mobius:param=0.5:peak=5:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p,sidedata=delete"

// filters lead from the picture, which ffmpeg has turned upright, to one of the served size with a matrix and a range.
func (s *Source) filters(matrix, levels string) string {
	width, height := s.Size()
	var before string
	if s.video.isInterlaced() {
		before = "yadif,"
	}
	from := "auto"
	switch {
	case s.video.isHDR():
		before, from = fmt.Sprintf("%sscale=%d:%d,%s,", before, width, height, toneMap), "bt709"
	case s.video.Matrix == "" && min(s.video.Width, s.video.Height) >= 720:
		from = "bt709" // So browsers read a large picture that does not say, and ffmpeg would not.
	}
	return fmt.Sprintf("%sscale=%d:%d:in_color_matrix=%s:out_color_matrix=%s:out_range=%s,setsar=1", before, width, height, from, matrix, levels)
}
