package media

import (
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/auth"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// sdkSlip matches where the SDK departs from its own rules: a name before an IP address, and two uses of aws-global.
var sdkSlip = regexp.MustCompile(`\.127\.0\.0\.1|accelerate\.dualstack\.us-east-1|^http://photos\.example.* aws-global$`)

// Earlier releases asked the SDK, and posts record their locations. Nothing is sent anywhere.
func TestEndpointsAreThoseOfAmazonsSDK(t *testing.T) {
	buckets := []string{
		"photos", "my-photos-2", "photos.example.org", "my.photos", "Photos", "my_photos", "ab", "192.168.100.100", strings.Repeat("a", 64),
		"photos--usw2-az1--x-s3", "photos--usw2-lax1-az1--x-s3", "photos--usw2-az1--xa-s3", "photos-hrzrlukc5m36ft7okagglf3gmwluquse1b-s3alias",
		"photos-o0123456789abcdef0123456789abcdef0123usw2az--op-s3", "photos-e0123456789abcdef0123456789abcdef0123usw2az--op-s3",
	}
	regions := []string{
		"us-east-1", "eu-central-2", "us-gov-west-1", "cn-north-1", "eusc-de-east-1", "eu-isoe-west-1",
		"us-iso-east-1", "us-isob-east-1", "us-isof-south-1", "auto", globalRegion,
	}
	servers := []string{"", "https://s3.example.org", "http://minio:9000/", "https://example.org/s3", "http://127.0.0.1:8333", "https://[::1]:8333"}
	compared := 0
	for _, bucket := range buckets {
		for _, region := range regions {
			for _, server := range servers {
				for flags := range 16 {
					place := s3Place{bucket, region, server, flags&1 != 0, flags&2 != 0, flags&4 != 0, flags&8 != 0}
					want, isValid := sdkEndpoint(t, place)
					if !isValid || sdkSlip.MatchString(want) {
						continue
					}
					if got, err := place.endpoint(); err != nil || got.String()+" "+got.service+" "+got.region != want {
						t.Errorf("%+v gives %s %s %s (error: %v), want %s", place, &got.URL, got.service, got.region, err, want)
					}
					compared++
				}
			}
		}
	}
	if compared < 1000 {
		t.Errorf("the SDK accepted only %d places", compared)
	}
}

func sdkEndpoint(t *testing.T, p s3Place) (_ string, isValid bool) {
	asked := s3.EndpointParameters{
		Bucket: &p.bucket, Region: &p.region, ForcePathStyle: &p.pathStyle, Accelerate: &p.accelerate,
		UseDualStack: &p.dualStack, UseFIPS: &p.fips, DisableS3ExpressSessionAuth: new(true),
	}
	if p.server != "" {
		asked.Endpoint = &p.server
	}
	endpoint, err := s3.NewDefaultEndpointResolverV2().ResolveEndpoint(t.Context(), asked)
	schemes, _ := auth.GetAuthOptions(&endpoint.Properties)
	for _, scheme := range schemes {
		if err == nil && strings.HasSuffix(scheme.SchemeID, "sigv4") {
			service, _ := smithyhttp.GetSigV4SigningName(&scheme.SignerProperties)
			region, _ := smithyhttp.GetSigV4SigningRegion(&scheme.SignerProperties)
			return strings.TrimSuffix(endpoint.URI.String(), "/") + " " + service + " " + region, true
		}
	}
	return "", false
}
