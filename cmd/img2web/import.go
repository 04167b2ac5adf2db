package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/transfer/importer"
)

type importCommand struct {
	Sources []string `arg:"" name:"source" help:"A picture, a folder, a zip or tgz, an export, an s3:// or gs:// prefix, an http(s) URL, or a text or CSV file of such URLs."`

	Login           loginArg        `required:"" placeholder:"LOGIN" help:"The account that gets the posts."`
	Visibility      blog.Visibility `default:"public" placeholder:"public|unlisted|followers|me" help:"The widest that the posts may be. With me, they wait until their author publishes the import."`
	DryRun          bool            `help:"Read and check everything, say what would be done, and change nothing."`
	Undo            bool            `help:"Delete the posts that these sources made, so that they can be imported again."`
	Downloads       int             `default:"64" help:"How many pictures are read at once from URLs and buckets."`
	DownloadTimeout time.Duration   `default:"5m" help:"How long one may take."`
	siteFlags
}

const maxDownloads = 1024

func (c *importCommand) Validate() error {
	if c.Downloads < 1 || c.Downloads > maxDownloads {
		return fmt.Errorf("--downloads must be from 1 to %d", maxDownloads)
	}
	if c.DownloadTimeout <= 0 {
		return errors.New("--download-timeout must be a duration such as 90s")
	}
	return nil
}

func (c *importCommand) Run(ctx context.Context, streams console) error {
	return c.operate(ctx, streams, func(site *instance) error {
		bar := newProgressBar(streams.err)
		config := site.Importer()
		config.OpenBucket, config.Downloads, config.Timeout = media.OpenBucket, c.Downloads, c.DownloadTimeout
		config.Memory, config.Progress = site.Options.UploadMemory(), bar.show
		config.Visibility, config.DryRun, config.Undo = c.Visibility, c.DryRun, c.Undo
		summary, err := importer.Run(ctx, config, blog.Login(c.Login), c.Sources)
		bar.clear()
		if summary != nil {
			streams.printf("%s", summary)
		}
		if err != nil {
			return c.explain(ctx, err)
		}
		switch failed := len(summary.Failed); {
		case failed == 0:
			return nil
		case c.Undo:
			return fmt.Errorf("%d could not be read, so any posts of theirs remain", failed)
		default:
			return fmt.Errorf("%d failed; the rest is done, and running this again adds nothing twice", failed)
		}
	})
}

// explain says what to do about an import that stopped early.
func (c *importCommand) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("interrupted; run the same command to go on")
	}
	if blog.CodeOf(err) == blog.UnknownLogin {
		return fmt.Errorf("%w in %s; see img2web user add", err, c.describeStore())
	}
	return err
}

// progressBar draws only on a terminal, from when the total is known. A failure to draw is no reason to stop.
type progressBar struct {
	terminal io.Writer
	bar      *progressbar.ProgressBar
}

func newProgressBar(w io.Writer) *progressBar {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progressBar{terminal: w}
	}
	return &progressBar{}
}

func (p *progressBar) show(soFar *importer.Summary) {
	done, total := soFar.Total-soFar.NotReached, soFar.Total
	if p.terminal == nil || total == 0 {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done)
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
