package blog

// Clip is the moving part of an Image. Its JSON is part of the stored formats.
type Clip struct {
	// Video is zero while an upload waits to be transcoded.
	Video   Format  `json:"video,omitzero"`
	Seconds float32 `json:"seconds,omitzero"`
	// Live marks a Live or Motion Photo, whose still is what was meant.
	Live bool `json:"live,omitzero"`
	// Motion is the clip of a Live Photo's pair, as it was sent. Any other clip is, or is in, its image's Original.
	Motion Format `json:"motion,omitzero"`
}

// IsClip reports whether the picture moves.
func (i *Image) IsClip() bool { return i.Clip.Seconds > 0 }

// IsPoster reports whether the picture only stands for its clip, and so is not what others should be given.
func (i *Image) IsPoster() bool { return i.IsClip() && !i.Clip.Live }

// Main is the rendition that stands for the image, where there is room for only one.
func (i *Image) Main() Rendition {
	if i.IsPoster() {
		return Video
	}
	return Full
}
