package blog

import (
	"cmp"
	"math"
	"slices"
)

// The stores that a site has with no setting. Any other is named by its URL. The values are part of the stored formats.
const (
	// InDatabase files share the write of their post's row.
	InDatabase = "db"
	// InOwnStore files are in the data folder, or in chunks in Cassandra.
	InOwnStore = "own"
)

// Image describes one of a post's pictures. Its JSON is part of the stored formats.
type Image struct {
	Full      Format `json:"full"`
	Thumbnail Format `json:"thumbnail"`
	// Original is zero unless the upload was kept. Its size in pixels is zero until an older post has been described.
	Original Format `json:"original,omitzero"`
	// Large is stored only where there is no original to make it from.
	Large Format `json:"large,omitzero"`

	// Clip is zero unless the picture moves. The picture is then its poster.
	Clip Clip `json:"clip,omitzero"`
	// Alt has a column of its own.
	Alt      string `json:"-"`
	BlurHash string `json:"blurhash"`
	// Still is set if the picture is known not to be an animation.
	Still bool `json:"still,omitzero"`
	// Details are for those whom visibility.Rule.ShowsDetails names.
	Details EncodedDetails `json:"details,omitzero"`

	// Source is the address of a picture on another server. Its files here are only a cache, and its Formats have no Bytes.
	Source string `json:"source,omitzero"`
	// Name names its files, which were then stored before the post had an id. Without one, the id and the position do.
	Name ID `json:"name,omitzero"`
	// Media and OriginalMedia name the stores that have its files.
	Media         string `json:"media,omitzero"`
	OriginalMedia string `json:"original_media,omitzero"`
}

// Format returns the field for a rendition. Medium has none, since it is never stored with a post.
func (i *Image) Format(rendition Rendition) *Format {
	switch rendition {
	case Full:
		return &i.Full
	case Thumbnail:
		return &i.Thumbnail
	case Original:
		return &i.Original
	case Large:
		return &i.Large
	case Video:
		return &i.Clip.Video
	case Motion:
		return &i.Clip.Motion
	default:
		return &Format{}
	}
}

// IsRemote reports whether the picture is kept by another server.
func (i *Image) IsRemote() bool { return i.Source != "" }

// HasOriginal reports whether the upload was kept.
func (i *Image) HasOriginal() bool { return i.Original.Bytes > 0 }

// IsUnchanged reports whether the upload is served as it is, and so is stored only once.
func (i *Image) IsUnchanged() bool {
	return i.HasOriginal() && i.OriginalMedia == "" && !i.Full.Sum.IsZero() && i.Original.Sum == i.Full.Sum
}

// Stores reports whether a rendition was stored with the post, as a file of its own.
func (i *Image) Stores(rendition Rendition) bool {
	if i.IsRemote() {
		return false
	}
	if rendition == Original {
		return i.HasOriginal() && !i.IsUnchanged()
	}
	return rendition == Full || rendition == Thumbnail || i.Format(rendition).Bytes > 0
}

// MediaOf names the store that has a rendition, or will once it is made.
func (i *Image) MediaOf(rendition Rendition) string {
	switch {
	case rendition.IsOriginal():
		return i.OriginalMedia
	case i.Media == InDatabase && !i.Stores(rendition):
		return InOwnStore
	}
	return i.Media
}

// Location returns only what is needed to find the image's files.
func (i *Image) Location() Image {
	return Image{Name: i.Name, Media: i.Media, OriginalMedia: i.OriginalMedia, Clip: Clip{Seconds: i.Clip.Seconds}}
}

// Size is a rendition that anyone who sees the post may have.
type Size struct {
	Rendition     Rendition
	Width, Height int
}

func (s Size) pixels() int { return s.Width * s.Height }

const (
	// mediumWidth fills a phone's screen, and largePixels a 4K one.
	mediumWidth = 1080
	largePixels = 3840 * 2160
)

// differ reports whether two widths are far enough apart to be worth a file each.
func differ(a, b int) bool { return max(a, b)*10 > min(a, b)*11 }

// Sizes lists those that the image can be shown in, smallest first. An animation is never scaled.
func (i *Image) Sizes() []Size {
	full := Size{Full, i.Full.Width, i.Full.Height}
	sizes := []Size{full}
	if !i.Still && i.Full.ContentType != "image/jpeg" {
		return sizes
	}
	if i.Thumbnail.Width < full.Width {
		sizes = append(sizes, Size{Thumbnail, i.Thumbnail.Width, i.Thumbnail.Height})
	}
	if !i.IsRemote() && full.Width > mediumWidth && differ(full.Width, mediumWidth) && differ(i.Thumbnail.Width, mediumWidth) {
		sizes = append(sizes, Size{Medium, mediumWidth, max(1, (full.Height*mediumWidth+full.Width/2)/full.Width)})
	}
	if i.Large.Bytes > 0 {
		sizes = append(sizes, Size{Large, i.Large.Width, i.Large.Height})
	} else if large := LargeSize(*i.Format(i.SourceOf(Large))); large.pixels() > 0 && differ(large.Width, full.Width) {
		sizes = append(sizes, large)
	}
	slices.SortFunc(sizes, func(a, b Size) int { return cmp.Compare(a.Width, b.Width) })
	return sizes
}

// portableSide is the longest that Pixelfed takes.
const portableSide = 5000

// ForServers is the rendition that other servers are given, and its format. Pixelfed drops a post for a WebP, or for a long side.
func (i *Image) ForServers() (Rendition, Format) {
	side := max(i.Full.Width, i.Full.Height, portableSide)
	if side == portableSide && i.Full.ContentType != "image/webp" {
		return Full, i.Full
	}
	scaled := func(length int) int { return max(1, length*portableSide/side) }
	return Portable, Format{ContentType: "image/jpeg", Width: scaled(i.Full.Width), Height: scaled(i.Full.Height)}
}

// Size finds one of Sizes, or another that is made on demand.
func (i *Image) Size(rendition Rendition) (_ Size, found bool) {
	switch {
	case rendition == Portable:
		_, format := i.ForServers()
		return Size{Portable, format.Width, format.Height}, true
	case rendition == Thumbnail && i.IsRemote():
		return Size{Thumbnail, i.Thumbnail.Width, i.Thumbnail.Height}, true
	}
	for _, size := range i.Sizes() {
		if size.Rendition == rendition {
			return size, true
		}
	}
	return Size{}, false
}

// SourceOf names the stored file from which a size is made.
func (i *Image) SourceOf(size Rendition) Rendition {
	if size == Large && i.Original.Width > i.Full.Width && !i.Original.IsVideo() {
		return Original
	}
	return Full
}

// LargeSize is the Large that a file allows.
func LargeSize(source Format) Size {
	size := Size{Large, source.Width, source.Height}
	if size.pixels() <= largePixels {
		return size
	}
	scale := math.Sqrt(largePixels / float64(size.pixels()))
	return Size{Large, max(1, int(scale*float64(size.Width))), max(1, int(scale*float64(size.Height)))}
}
