package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/store/sqlite"
)

// siteFlags say where a site keeps things. Every command that touches one has them.
type siteFlags struct {
	Data string `group:"Storage" default:"img2web-data" placeholder:"DIR" help:"The embedded store's folder, used when no Cassandra is named."`

	Cassandra           []string `group:"Storage" placeholder:"HOST[:PORT]" help:"Cassandra nodes to contact."`
	Keyspace            string   `group:"Storage" type:"word" default:"img2web" help:"The keyspace, which also prefixes the keys in Redis."`
	CassandraUser       string   `group:"Storage" placeholder:"NAME" help:"The Cassandra role."`
	CassandraPassword   string   `group:"Storage" secret:"" placeholder:"SECRET" help:"Its password. Or name a file in IMG2WEB_CASSANDRA_PASSWORD_FILE."`
	CassandraTLS        bool     `group:"Storage" name:"cassandra-tls" help:"Reach Cassandra by TLS."`
	CassandraCA         string   `group:"Storage" name:"cassandra-ca" placeholder:"FILE" help:"Trust the authorities in this PEM file. Implies --cassandra-tls."`
	CassandraDatacenter string   `group:"Storage" placeholder:"NAME" help:"Prefer this datacenter's nodes."`
	Consistency         string   `group:"Storage" type:"word" enum:"quorum,local_quorum" default:"quorum" help:"QUORUM or LOCAL_QUORUM."`

	Redis string `group:"Storage" secret:"" placeholder:"URL" help:"Redis, for what several instances share. Or name a file in IMG2WEB_REDIS_FILE."`

	mediaFlags
	clipFlags
	Quota       sizeLimit `group:"Storage" default:"0" help:"How much each user may store, such as 5GiB. 0 is no limit."`
	ImageMemory byteSize  `group:"Storage" default:"2GiB" help:"Memory for uploads being read and decoded."`

	webhookFlags

	LogLevel  slog.Level `group:"Logging" default:"info" help:"debug, info, warn or error. Requests are logged at info."`
	LogFormat string     `group:"Logging" type:"word" enum:"json,text" default:"json" help:"json or text."`
}

// instance is an open site.
type instance struct {
	*app.Site
	// redis is nil without --redis.
	redis   *redisconn.Conn
	closers []func()
}

func (i *instance) close() {
	for _, closer := range slices.Backward(i.closers) {
		closer()
	}
}

// role tells a server from an operator's command, which may run beside one.
type role int

const (
	asServer role = iota
	asOperator
)

// forever is a command's TrashTime. It does not know the server's, so it must let nothing expire.
const forever = 100 * 365 * 24 * time.Hour

// operate runs an operator's command on the site.
func (f *siteFlags) operate(ctx context.Context, streams console, command func(*instance) error) error {
	isNew := f.hasNoSite()
	opened, err := f.open(ctx, asOperator, app.Options{Log: f.logger(streams), TrashTime: forever})
	if err != nil {
		return err
	}
	defer opened.close()
	if isNew {
		fmt.Fprintf(streams.err, "There was no site in %s, so a new one was made. To reach another, give its --data or --cassandra.\n", f.describeStore())
	}
	return command(opened)
}

// open is the one place that chooses backends.
func (f *siteFlags) open(ctx context.Context, as role, options app.Options) (_ *instance, err error) {
	opened := &instance{}
	defer func() {
		if err != nil {
			opened.close()
		}
	}()
	options.Metrics, options.ImageMemory, options.Quota = server.NewMetrics(), int64(f.ImageMemory), int64(f.Quota)
	options.DropsOriginals = f.dropsOriginals()

	if options.Clips, err = f.clipConfig(); err != nil {
		return nil, err
	}
	if options.Webhooks, err = f.endpoints(); err != nil {
		return nil, err
	}
	mediaConfig, err := f.mediaConfig(options.Log)
	if err != nil {
		return nil, err
	}
	if as == asServer && !f.usesCassandra() {
		unlock, err := f.lockFolder()
		if err != nil {
			return nil, err
		}
		opened.closers = append(opened.closers, unlock)
	}
	backends := app.Backends{Limiter: ratelimit.NewMemory(), Keys: idempotency.NewMemory()}
	if backends.Store, err = f.openStore(ctx, options); err != nil {
		return nil, err
	}
	opened.closers = append(opened.closers, func() {
		if err := backends.Store.Close(); err != nil {
			options.Log.Error("could not close the store", "error", err)
		}
	})
	if as == asOperator {
		if _, options.LeavesFederation, err = backends.Store.Record(ctx, federation.SiteKey); err != nil {
			return nil, err
		}
	}
	mediaConfig.Database = backends.Store
	backends.Media = media.New(mediaConfig)
	if as == asServer {
		if err := opened.watchMedia(ctx, backends.Media); err != nil {
			return nil, err
		}
	}
	if f.usesRedis() {
		if opened.redis, err = redisconn.Open(strings.TrimSpace(f.Redis), f.Keyspace, options.Log); err != nil {
			return nil, err
		}
		opened.closers = append(opened.closers, opened.redis.Close)
		backends.Limiter, backends.Keys = ratelimit.NewRedis(opened.redis), idempotency.NewRedis(opened.redis)
	}
	if cluster, ok := backends.Store.(*cassandra.Store); ok {
		backends.Notices, err = opened.joinRoll(ctx, cluster, as, options)
	} else {
		backends.Notices, err = changes.NewDoorbell(filepath.Join(f.Data, "changed"), as == asOperator)
	}
	if err != nil {
		return nil, err
	}
	opened.Site = app.New(backends, options)
	opened.closers = append(opened.closers, opened.Close)
	return opened, nil
}

// joinRoll is for every process on Cassandra, whether or not it has Redis.
func (i *instance) joinRoll(ctx context.Context, cluster *cassandra.Store, as role, options app.Options) (*changes.Roll, error) {
	config := changes.RollConfig{Store: cluster.Roll(options.Metrics.CountRollQuery), Caches: as == asServer, Log: options.Log}
	if i.redis != nil {
		config.Redis = changes.NewRedis(i.redis)
		i.closers = append(i.closers, config.Redis.Close)
	}
	roll, err := changes.NewRoll(ctx, config)
	if err != nil {
		return nil, err
	}
	i.closers = append(i.closers, roll.Close)
	return roll, nil
}

func (f *siteFlags) usesCassandra() bool { return len(items(f.Cassandra)) > 0 }

// hasNoSite reports whether opening the store would make it. Only migrate makes a keyspace.
func (f *siteFlags) hasNoSite() bool {
	_, err := os.Stat(filepath.Join(f.Data, sqlite.FileName))
	return !f.usesCassandra() && errors.Is(err, fs.ErrNotExist)
}

func (f *siteFlags) usesRedis() bool { return strings.TrimSpace(f.Redis) != "" }

func (f *siteFlags) openStore(ctx context.Context, options app.Options) (store.Store, error) {
	if !f.usesCassandra() {
		return sqlite.Open(ctx, f.Data)
	}
	config := f.cassandraConfig(options.Log)
	pace := work.NewPace()
	config.OnQuery = func(ctx context.Context) {
		pace(ctx)
		options.Metrics.CountQuery(ctx)
	}
	return cassandra.Open(ctx, config)
}

func (f *siteFlags) describeStore() string {
	if f.usesCassandra() {
		return fmt.Sprintf("Cassandra keyspace %s", f.Keyspace)
	}
	if folder, err := filepath.Abs(f.Data); err == nil {
		return "the folder " + folder
	}
	return "the folder " + f.Data
}

func (f *siteFlags) cassandraConfig(log *slog.Logger) cassandra.Config {
	return cassandra.Config{
		Hosts:      items(f.Cassandra),
		Keyspace:   f.Keyspace,
		User:       f.CassandraUser,
		Password:   f.CassandraPassword,
		TLS:        f.CassandraTLS,
		CAFile:     f.CassandraCA,
		Datacenter: strings.TrimSpace(f.CassandraDatacenter),
		Local:      f.Consistency == "local_quorum",
		Log:        log,
	}
}

func (f *siteFlags) logger(streams console) *slog.Logger {
	return server.NewLog(streams.err, server.LogConfig{Level: f.LogLevel, Text: f.LogFormat == "text"})
}
