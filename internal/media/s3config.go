package media

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const whenSupported, whenRequired = "when_supported", "when_required"

// openS3 takes the parameters that docs/media.md lists. Posts record them, so none may be dropped.
// Amazon's SDK finds the credentials, and signs. Its package s3 would add 6 MB, and a tenth to a cold build.
func openS3(ctx context.Context, name string, p *parameters) (driver, error) {
	bucket := &s3Bucket{encryption: readEncryption(p)}
	region, profile, anonymous := p.text("region"), p.text("profile"), p.flag("anonymous")
	role, addressing := readRole(p), readAddressing(p)
	sendCRC := choice(p, "request_checksum_calculation", whenSupported, whenRequired)
	bucket.checksCRC = choice(p, "response_checksum_validation", whenSupported, whenRequired) == whenSupported
	// These two tuned the SDK's own client.
	parsed(p, "rate_limiter_capacity", strconv.Atoi)
	p.text("awssdk")
	if anonymous && role.arn != "" {
		p.refuse("the parameters role and anonymous exclude each other")
	}
	if err := p.check(); err != nil {
		return nil, err
	}

	settings, err := config.LoadDefaultConfig(ctx, append(addressing.loadOptions(),
		config.WithRegion(region), config.WithSharedConfigProfile(profile), config.WithHTTPClient(awshttp.NewBuildableClient()))...)
	if err != nil {
		return nil, err
	}
	endpoint, err := addressing.resolve(ctx, name, settings)
	if err != nil {
		return nil, err
	}
	bucket.client, bucket.base = settings.HTTPClient, strings.TrimSuffix(endpoint.String(), "/")
	// Amazon's directory buckets take no MD5.
	bucket.sendsCRC = sendCRC == whenSupported || sendCRC == "" && asksForCRC(settings) || endpoint.service == directoryService
	if role.arn != "" {
		settings.Credentials = aws.NewCredentialsCache(role.assume(sts.NewFromConfig(settings)))
	}
	if !anonymous {
		bucket.sign = signerFor(endpoint, settings.Credentials)
	}
	return bucket, nil
}

func readEncryption(p *parameters) http.Header {
	header := http.Header{}
	if kind := choice(p, "ssetype", "AES256", "aws:kms", "aws:kms:dsse", "aws:fsx", "aws:backup"); kind != "" {
		header.Set("X-Amz-Server-Side-Encryption", kind)
	}
	if key := p.text("kmskeyid"); key != "" {
		header.Set("X-Amz-Server-Side-Encryption-Aws-Kms-Key-Id", key)
	}
	return header
}

// asksForCRC goes by the environment and the profile, and not by the SDK's default, which is to send it.
func asksForCRC(settings aws.Config) bool {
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

func signerFor(endpoint s3Endpoint, provider aws.CredentialsProvider) func(*http.Request, []byte) error {
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	return func(request *http.Request, body []byte) error {
		credentials, err := provider.Retrieve(request.Context())
		if err != nil {
			return err
		}
		sum := fmt.Sprintf("%x", sha256.Sum256(body))
		request.Header.Set("X-Amz-Content-Sha256", sum)
		return signer.SignHTTP(request.Context(), credentials, request, sum, endpoint.service, endpoint.region, time.Now())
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
		o.RoleSessionName, o.Duration = r.session, r.duration
		if r.externalID != "" {
			o.ExternalID = &r.externalID
		}
	})
}
