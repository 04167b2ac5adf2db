package media

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"gocloud.dev/blob/s3blob"
)

const whenSupported, whenRequired = "when_supported", "when_required"

// s3Parameters are those that docs/media.md lists. Posts record them, so none may be dropped.
type s3Parameters struct {
	region, profile, endpoint              string
	anonymous, fixedHost, pathStyle        bool
	accelerate, dualStack, fips, plainHTTP bool
	role                                   awsRole
	encryption                             types.ServerSideEncryption
	encryptionKey                          string
	requestChecksums, responseChecksums    string
}

func readS3Parameters(p *parameters) (s3Parameters, error) {
	pathStyle, olderPathStyle := p.flag("use_path_style"), p.flag("s3ForcePathStyle")
	read := s3Parameters{
		region: p.text("region"), profile: p.text("profile"), endpoint: p.text("endpoint"),
		anonymous: p.flag("anonymous"), pathStyle: pathStyle || olderPathStyle,
		accelerate: p.flag("accelerate"), dualStack: p.flag("dualstack"), fips: p.flag("fips"), plainHTTP: p.flag("disable_https"),
		role:              readRole(p),
		encryption:        choice(p, "ssetype", types.ServerSideEncryptionAes256.Values()...),
		encryptionKey:     p.text("kmskeyid"),
		requestChecksums:  choice(p, "request_checksum_calculation", whenSupported, whenRequired),
		responseChecksums: choice(p, "response_checksum_validation", whenSupported, whenRequired),
	}
	read.fixedHost = p.flag("hostname_immutable") && read.endpoint != ""
	parsed(p, "rate_limiter_capacity", strconv.Atoi)
	p.text("awssdk")
	if read.anonymous && read.role.arn != "" {
		p.refuse("the parameters role and anonymous exclude each other")
	}
	return read, p.check()
}

// openS3 opens a bucket of Amazon S3, or of a server that imitates it.
func openS3(ctx context.Context, name string, query *parameters, more ...func(*s3.Options)) (driver, error) {
	p, err := readS3Parameters(query)
	if err != nil {
		return nil, err
	}
	settings, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	client := s3.NewFromConfig(settings, append([]func(*s3.Options){p.apply}, more...)...)
	if client.Options().Region == "" {
		return nil, errors.New("the bucket has no region; add ?region=REGION, or set AWS_REGION")
	}
	bucket, err := s3blob.OpenBucket(ctx, client, name, &s3blob.Options{
		EncryptionType: p.encryption, KMSEncryptionID: p.encryptionKey, RequestChecksumCalculation: settings.RequestChecksumCalculation,
	})
	return cloudBucket{Bucket: bucket, isAbsent: isAbsentFromS3}, err
}

// load adds what the environment and the profile say.
func (p s3Parameters) load(ctx context.Context) (aws.Config, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(p.region), config.WithSharedConfigProfile(p.profile), config.WithLogger(logging.Nop{}),
	}
	if p.dualStack {
		options = append(options, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	if p.fips {
		options = append(options, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return settings, err
	}
	switch {
	case p.anonymous:
		settings.Credentials = aws.AnonymousCredentials{}
	case p.role.arn != "":
		settings.Credentials = aws.NewCredentialsCache(p.role.assume(sts.NewFromConfig(settings)))
	}
	// The SDK's default is to use Amazon's newer checksums, which many other servers refuse.
	settings.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	if p.requestChecksums == whenSupported || p.requestChecksums == "" && asksForChecksums(settings) {
		settings.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenSupported
	}
	if p.responseChecksums != whenSupported {
		settings.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	}
	return settings, nil
}

// asksForChecksums goes by the environment and the profile alone.
func asksForChecksums(settings aws.Config) bool {
	var chosen aws.RequestChecksumCalculation
	for _, source := range settings.ConfigSources {
		switch source := source.(type) {
		case config.EnvConfig:
			chosen = cmp.Or(chosen, source.RequestChecksumCalculation)
		case config.SharedConfig:
			chosen = cmp.Or(chosen, source.RequestChecksumCalculation)
		}
	}
	return chosen == aws.RequestChecksumCalculationWhenSupported
}

func (p s3Parameters) apply(o *s3.Options) {
	o.UsePathStyle, o.UseAccelerate = p.pathStyle || p.fixedHost, p.accelerate
	o.DisableS3ExpressSessionAuth = new(true) // A session would need a further permission.
	o.EndpointOptions.DisableHTTPS = p.plainHTTP && !p.fixedHost
	if p.endpoint != "" {
		// These three choose among Amazon's own addresses.
		o.BaseEndpoint, o.UseAccelerate = &p.endpoint, false
		o.EndpointOptions.UseDualStackEndpoint, o.EndpointOptions.UseFIPSEndpoint = aws.DualStackEndpointStateDisabled, aws.FIPSEndpointStateDisabled
	}
	if o.BaseEndpoint != nil {
		o.Region = cmp.Or(o.Region, "us-east-1") // Servers that have no regions go by this one.
	}
	o.APIOptions = append(o.APIOptions, leaveAcceptEncodingUnsigned)
	if o.RequestChecksumCalculation == aws.RequestChecksumCalculationWhenRequired {
		// A bucket with Object Lock demands one checksum or the other.
		o.APIOptions = append(o.APIOptions, smithyhttp.AddContentChecksumMiddleware)
	}
}

// leaveAcceptEncodingUnsigned sets that header after the signing, since Cloudflare's proxy and Google's S3 endpoint rewrite it.
func leaveAcceptEncodingUnsigned(stack *middleware.Stack) error {
	step, err := stack.Finalize.Remove("DisableAcceptEncodingGzip")
	if err != nil {
		return err
	}
	return stack.Finalize.Add(step, middleware.After)
}

// isAbsentFromS3 is false for a 404 from the service that gives credentials, whose errors are of another type.
func isAbsentFromS3(err error) bool {
	answer, ok := errors.AsType[interface {
		s3.ResponseError
		HTTPStatusCode() int
	}](err)
	return ok && answer.HTTPStatusCode() == http.StatusNotFound
}
