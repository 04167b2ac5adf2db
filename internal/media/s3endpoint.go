package media

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
)

const (
	defaultRegion    = "us-east-1"
	globalRegion     = "aws-global"
	directoryService = "s3express"
)

// s3Place is all that decides a bucket's endpoint. Without a server, the bucket is Amazon's.
type s3Place struct {
	bucket, region, server                 string
	pathStyle, accelerate, dualStack, fips bool
}

// s3Endpoint is a bucket's address, and the service and region that its requests are signed for.
type s3Endpoint struct {
	url.URL
	service, region string
}

var (
	hostLabel = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$`)
	// These two kinds of bucket have their zone, or their outpost, in their name.
	directoryBucket = regexp.MustCompile(`^.+--(.+)--xa?-s3$`)
	outpostAlias    = regexp.MustCompile(`([eo])(.{17}).{25}--op-s3$`)
)

// amazonDomains are those of the regions that are not under amazonaws.com, by how a region's name begins.
var amazonDomains = map[string]string{
	"cn-": "amazonaws.com.cn", "eusc-": "amazonaws.eu", "eu-isoe-": "cloud.adc-e.uk",
	"us-iso-": "c2s.ic.gov", "us-isob-": "sc2s.sgov.gov", "us-isof-": "csp.hci.ic.gov",
}

// endpoint follows the rules of Amazon's SDK. A test holds the two together.
func (p s3Place) endpoint() (s3Endpoint, error) {
	e := s3Endpoint{URL: url.URL{Scheme: "https"}, service: "s3", region: p.region}
	if outpost := outpostAlias.FindStringSubmatch(p.bucket); outpost != nil {
		hardware := map[string]string{"e": "ec2", "o": "op-" + outpost[2]}[outpost[1]]
		e.service, e.Host = "s3-outposts", p.bucket+"."+hardware+".s3-outposts."+p.region+"."+p.domain()
		return e, nil
	}
	zone := directoryBucket.FindStringSubmatch(p.bucket)
	if p.region == globalRegion && zone == nil {
		e.region = defaultRegion
	}
	switch {
	case zone != nil:
		e.service, e.Host = directoryService, p.amazonHost("s3express", "-"+zone[1], e.region)
	case p.accelerate && p.fips, p.accelerate && p.pathStyle:
		return e, errors.New("the parameter accelerate excludes fips and use_path_style")
	case p.accelerate && hostLabel.MatchString(p.bucket):
		e.Host = p.amazonHost("s3-accelerate", "", "")
	case p.region == globalRegion && !p.fips && !p.dualStack:
		e.Host = p.amazonHost("s3", "", "")
	default:
		e.Host = p.amazonHost("s3", "", e.region)
	}
	if p.server != "" {
		server, err := url.Parse(p.server)
		if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" || server.RawQuery != "" {
			return e, fmt.Errorf("the endpoint %q must be an address that starts with https:// or http://, and has no query", p.server)
		}
		if p.accelerate || p.dualStack || p.fips {
			return e, errors.New("accelerate, dualstack and fips are for Amazon's own addresses, so they exclude an endpoint")
		}
		e.Scheme, e.Host, e.Path = server.Scheme, server.Host, strings.TrimSuffix(server.Path, "/")
	}
	if (!p.pathStyle || zone != nil) && canBeInHost(p.bucket, &e.URL) {
		e.Host = p.bucket + "." + e.Host
	} else {
		e.Path += "/" + p.bucket
	}
	return e, nil
}

func (p s3Place) amazonHost(service, zone, region string) string {
	if p.fips {
		service += "-fips"
	}
	labels := []string{service + zone}
	if p.dualStack {
		labels = append(labels, "dualstack")
	}
	if region != "" {
		labels = append(labels, region)
	}
	return strings.Join(append(labels, p.domain()), ".")
}

func (p s3Place) domain() string {
	for start, domain := range amazonDomains {
		if strings.HasPrefix(p.region, start) {
			return domain
		}
	}
	return "amazonaws.com"
}

// canBeInHost allows dots only without TLS, since a wildcard certificate covers one label.
func canBeInHost(bucket string, server *url.URL) bool {
	if net.ParseIP(server.Hostname()) != nil || net.ParseIP(bucket) != nil {
		return false
	}
	if server.Scheme == "https" {
		return hostLabel.MatchString(bucket)
	}
	for label := range strings.SplitSeq(bucket, ".") {
		if !hostLabel.MatchString(label) {
			return false
		}
	}
	return true
}
