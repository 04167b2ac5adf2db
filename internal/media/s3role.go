package media

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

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
