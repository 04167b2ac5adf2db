package media

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// openS3 takes the parameters that docs/media.md lists. Posts record them, so none may be dropped.
func openS3(ctx context.Context, name string, p *parameters) (driver, error) {
	bucket := &s3Bucket{
		name:       name,
		encryption: choice(p, "ssetype", types.ServerSideEncryption("").Values()...),
		kmsKey:     p.text("kmskeyid"),
	}
	options, role, addressing := awsOptions(p), readRole(p), s3Addressing(p)
	if p.flag("anonymous") {
		options = append(options, config.WithCredentialsProvider(aws.AnonymousCredentials{}))
		if role.arn != "" {
			p.refuse("the parameters role and anonymous exclude each other")
		}
	}
	p.text("awssdk") // It chose between two SDKs, and means nothing here.
	if err := p.check(); err != nil {
		return nil, err
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, err
	}
	if settings.Region == "" && role.arn != "" {
		return nil, errors.New("a role needs a region; add ?region=REGION")
	}
	if role.arn != "" {
		settings.Credentials = aws.NewCredentialsCache(role.assume(sts.NewFromConfig(settings)))
	}
	settings.RequestChecksumCalculation = chosenChecksums(settings)
	bucket.client = s3.NewFromConfig(settings, addressing)
	return bucket, nil
}

const whenSupported, whenRequired = "when_supported", "when_required"

func awsOptions(p *parameters) []func(*config.LoadOptions) error {
	var retryBudget retry.RateLimiter = ratelimit.None
	if capacity := parsed(p, "rate_limiter_capacity", strconv.Atoi); capacity > 0 {
		retryBudget = ratelimit.NewTokenRateLimit(uint(capacity))
	}
	options := []func(*config.LoadOptions) error{
		config.WithRegion(p.text("region")),
		config.WithSharedConfigProfile(p.text("profile")),
		config.WithRetryer(func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) { o.RateLimiter = retryBudget })
		}),
	}
	if p.flag("dualstack") {
		options = append(options, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	if p.flag("fips") {
		options = append(options, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	switch choice(p, "request_checksum_calculation", whenSupported, whenRequired) {
	case whenSupported:
		options = append(options, config.WithRequestChecksumCalculation(aws.RequestChecksumCalculationWhenSupported))
	case whenRequired:
		options = append(options, config.WithRequestChecksumCalculation(aws.RequestChecksumCalculationWhenRequired))
	}
	// By its own default, the SDK prints a line for each object that comes without a checksum.
	validation := aws.ResponseChecksumValidationWhenRequired
	if choice(p, "response_checksum_validation", whenSupported, whenRequired) == whenSupported {
		validation = aws.ResponseChecksumValidationWhenSupported
	}
	return append(options, config.WithResponseChecksumValidation(validation))
}

// chosenChecksums leaves out Amazon's newer checksums, which other servers
// refuse, unless the URL, the environment or a profile asks for them.
func chosenChecksums(settings aws.Config) (chosen aws.RequestChecksumCalculation) {
	for _, source := range settings.ConfigSources {
		switch source := source.(type) {
		case config.LoadOptions:
			chosen = cmp.Or(chosen, source.RequestChecksumCalculation)
		case config.EnvConfig:
			chosen = cmp.Or(chosen, source.RequestChecksumCalculation)
		case config.SharedConfig:
			chosen = cmp.Or(chosen, source.RequestChecksumCalculation)
		}
	}
	return cmp.Or(chosen, aws.RequestChecksumCalculationWhenRequired)
}

func s3Addressing(p *parameters) func(*s3.Options) {
	endpoint, fixedHost := p.text("endpoint"), p.flag("hostname_immutable")
	accelerate, plainHTTP := p.flag("accelerate"), p.flag("disable_https")
	pathStyle, olderPathStyle := p.flag("use_path_style"), p.flag("s3ForcePathStyle")
	return func(o *s3.Options) {
		o.UseAccelerate, o.EndpointOptions.DisableHTTPS, o.UsePathStyle = accelerate, plainHTTP, pathStyle || olderPathStyle
		if endpoint != "" {
			//nolint:staticcheck // BaseEndpoint has no hostname_immutable, and refuses some of the parameters beside it.
			o.EndpointResolver = s3.EndpointResolverFromURL(endpoint, func(e *aws.Endpoint) {
				e.Source, e.HostnameImmutable = aws.EndpointSourceServiceMetadata, fixedHost
			})
		}
	}
}

// awsRole is a role to assume, if it has an ARN.
type awsRole struct {
	arn, session, externalID, tokenFile string
	duration                            time.Duration
}

func readRole(p *parameters) awsRole {
	role := awsRole{
		arn:        p.text("role"),
		session:    p.text("role_session_name"),
		externalID: p.text("role_external_id"),
		tokenFile:  p.text("web_identity_token_file"),
		duration:   parsed(p, "role_duration", time.ParseDuration),
	}
	if role != (awsRole{}) && !strings.HasPrefix(role.arn, "arn:") {
		p.refuse("the parameter role must name the role, starting with arn:")
	}
	if role.tokenFile != "" && role.externalID != "" {
		p.refuse("the parameters role_external_id and web_identity_token_file exclude each other")
	}
	return role
}

func (r awsRole) assume(client *sts.Client) aws.CredentialsProvider {
	if r.tokenFile != "" {
		return stscreds.NewWebIdentityRoleProvider(client, r.arn, stscreds.IdentityTokenFile(r.tokenFile), func(o *stscreds.WebIdentityRoleOptions) {
			o.RoleSessionName, o.Duration = r.session, r.duration
		})
	}
	return stscreds.NewAssumeRoleProvider(client, r.arn, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName, o.ExternalID, o.Duration = r.session, optional(r.externalID), r.duration
	})
}
