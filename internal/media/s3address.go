package media

import (
	"context"
	"errors"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
)

// s3Addressing is what a URL says about where its bucket is.
type s3Addressing struct {
	endpoint                               string
	fixedHost, pathStyle                   bool
	accelerate, dualStack, fips, plainHTTP bool
}

func readAddressing(p *parameters) s3Addressing {
	pathStyle, olderPathStyle := p.flag("use_path_style"), p.flag("s3ForcePathStyle")
	a := s3Addressing{
		endpoint: p.text("endpoint"), pathStyle: pathStyle || olderPathStyle,
		accelerate: p.flag("accelerate"), dualStack: p.flag("dualstack"), fips: p.flag("fips"), plainHTTP: p.flag("disable_https"),
	}
	a.fixedHost = p.flag("hostname_immutable") && a.endpoint != ""
	return a
}

// loadOptions apply to the services that give credentials too.
func (a s3Addressing) loadOptions() (options []func(*config.LoadOptions) error) {
	if a.dualStack {
		options = append(options, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	if a.fips {
		options = append(options, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	return options
}

// resolve adds what the environment and the profile say, and returns the bucket's endpoint.
func (a s3Addressing) resolve(ctx context.Context, bucket string, settings aws.Config) (s3Endpoint, error) {
	place := s3Place{bucket: bucket, region: settings.Region, server: a.endpoint, pathStyle: a.pathStyle || a.fixedHost}
	if a.endpoint == "" {
		place.server, place.accelerate = aws.ToString(configuredEndpoint(ctx, settings)), a.accelerate
		place.fips = firstSetting(ctx, settings, awsSource.GetUseFIPSEndpoint) == aws.FIPSEndpointStateEnabled
		place.dualStack = firstSetting(ctx, settings, awsSource.GetUseDualStackEndpoint) == aws.DualStackEndpointStateEnabled
	}
	if place.region == "" {
		if place.server == "" {
			return s3Endpoint{}, errors.New("the bucket has no region; add ?region=REGION, or set AWS_REGION")
		}
		place.region = defaultRegion // Servers that have no regions go by this one.
	}
	endpoint, err := place.endpoint()
	if a.plainHTTP && !a.fixedHost {
		endpoint.Scheme = "http"
	}
	return endpoint, err
}

// awsSource is the URL, the environment or a profile.
type awsSource interface {
	GetUseFIPSEndpoint(ctx context.Context) (aws.FIPSEndpointState, bool, error)
	GetUseDualStackEndpoint(ctx context.Context) (aws.DualStackEndpointState, bool, error)
}

// awsEndpointSource is the environment or a profile.
type awsEndpointSource interface {
	GetIgnoreConfiguredEndpoints(ctx context.Context) (bool, bool, error)
	GetServiceBaseEndpoint(ctx context.Context, service string) (string, bool, error)
}

// configuredEndpoint prefers the environment to the profile and, within each, S3's own endpoint to that of all services.
func configuredEndpoint(ctx context.Context, settings aws.Config) *string {
	own := firstSetting(ctx, settings, func(source awsEndpointSource, ctx context.Context) (string, bool, error) {
		return source.GetServiceBaseEndpoint(ctx, "S3")
	})
	isOutranked := os.Getenv("AWS_ENDPOINT_URL") != "" && os.Getenv("AWS_ENDPOINT_URL_S3") == ""
	if own == "" || isOutranked || firstSetting(ctx, settings, awsEndpointSource.GetIgnoreConfiguredEndpoints) {
		return settings.BaseEndpoint
	}
	return &own
}

// firstSetting returns what the first source of that kind says, if any does.
func firstSetting[Source, T any](ctx context.Context, settings aws.Config, get func(Source, context.Context) (T, bool, error)) (none T) {
	for _, source := range settings.ConfigSources {
		if source, ok := source.(Source); ok {
			if value, found, err := get(source, ctx); found && err == nil {
				return value
			}
		}
	}
	return none
}
