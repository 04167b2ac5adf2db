// Command img2web is an image microblog: the server, and the operator's tools for it.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve       serveCommand       `cmd:"" default:"withargs" help:"Serve the site. This is the default."`
	Migrate     migrateCommand     `cmd:"" help:"Create or upgrade the database schema."`
	User        userCommand        `cmd:"" help:"Manage accounts."`
	Key         keyCommand         `cmd:"" help:"Manage the service keys with which a backend calls the API."`
	Load        loadCommand        `cmd:"" help:"Add an app's existing users and follows, from CSV files."`
	Import      importCommand      `cmd:"" help:"Post pictures from files, folders, zips, buckets or lists of URLs."`
	Backup      backupCommand      `cmd:"" help:"Write the whole site to one file."`
	Restore     restoreCommand     `cmd:"" help:"Load a backup."`
	Verify      verifyCommand      `cmd:"" help:"Read every stored file against its checksum."`
	Demo        demoCommand        `cmd:"" help:"Serve a throwaway site with made-up accounts and pictures."`
	Sweep       sweepCommand       `cmd:"" help:"Do the server's upkeep now, and free all files that no post owns."`
	Healthcheck healthcheckCommand `cmd:"" help:"Exit with 0 if the local server is ready."`
	Version     versionCommand     `cmd:"" help:"Print the version."`
}

// console is the process's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func (c console) printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := run(ctx, os.Args[1:], console{in: os.Stdin, out: os.Stdout, err: os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, "img2web:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, streams console) error {
	command, err := parse(&commands{}, args, streams)
	if err != nil {
		return err
	}
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run(streams)
}

func parse(into *commands, args []string, streams console) (*kong.Context, error) {
	parser, err := kong.New(into,
		kong.Name("img2web"),
		kong.Description("An image microblog. Each flag is also an environment variable."),
		kong.DefaultEnvars("IMG2WEB"),
		kong.Resolvers(kong.ResolverFunc(secretFromFile)),
		kong.NamedMapper("word", kong.MapperFunc(decodeWord)),
		kong.Writers(streams.out, streams.err),
	)
	if err != nil {
		return nil, err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return nil, fmt.Errorf("%w (see img2web --help)", err)
	}
	return command, nil
}
