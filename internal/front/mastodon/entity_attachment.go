package mastodon

import (
	"cmp"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/upload"
)

type attachmentJSON struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	// URL is null while a clip is being transcoded.
	URL         *string `json:"url"`
	PreviewURL  string  `json:"preview_url"`
	RemoteURL   *string `json:"remote_url"`
	Description *string `json:"description"`
	BlurHash    *string `json:"blurhash"`
	Meta        struct {
		Original sizeJSON `json:"original"`
		Small    sizeJSON `json:"small"`
	} `json:"meta"`
}

type sizeJSON struct {
	Width    int     `json:"width"`
	Height   int     `json:"height"`
	Aspect   float32 `json:"aspect"`
	Duration float32 `json:"duration,omitzero"`
}

func sizeOf(format blog.Format) sizeJSON {
	return sizeJSON{Width: format.Width, Height: format.Height, Aspect: float32(format.Width) / float32(max(format.Height, 1))}
}

func newAttachment(id string, image blog.Image, address, previewAddress string) attachmentJSON {
	attachment := attachmentJSON{
		ID: id, Type: "image", URL: orNull(address), PreviewURL: previewAddress, Description: orNull(image.Alt), BlurHash: orNull(image.BlurHash),
	}
	attachment.Meta.Original, attachment.Meta.Small = sizeOf(image.Full), sizeOf(image.Thumbnail)
	if image.IsPoster() {
		attachment.Type, attachment.Meta.Original.Duration = "video", image.Clip.Seconds
	}
	return attachment
}

// pictures end in their names, since apps name a saved picture after its address.
func pictures(origin string, post blog.PostRef, images []blog.Image, signer post.Signer) []attachmentJSON {
	signature := signer.QueryFor(post)
	attachments := make([]attachmentJSON, len(images))
	for position, image := range images {
		full := post.Path(blog.FileID{Position: position, Rendition: blog.Full}) + "/" + post.FileName(position, *image.Format(image.Main()))
		thumbnail := post.Path(blog.FileID{Position: position, Rendition: blog.Thumbnail})
		attachments[position] = newAttachment(pictureID(post.ID, position), image, origin+full+signature, origin+thumbnail+signature)
	}
	return attachments
}

func (p *presenter) upload(waiting blog.Upload) attachmentJSON {
	image, prefix := waiting.Image, p.origin+uploadsPath
	image.Thumbnail = cmp.Or(image.Thumbnail, image.Full)
	var address string
	if waiting.IsReady() {
		address = prefix + upload.Address(waiting, waiting.Main(), p.signer)
	}
	return newAttachment(spellID(waiting.ID), image, address, prefix+upload.Address(waiting, blog.Thumbnail, p.signer))
}
