//go:build !zonal

package media

import (
	"context"
	"errors"

	"golang.org/x/oauth2"
)

func openZonal(context.Context, string, string, oauth2.TokenSource) (driver, error) {
	return nil, errors.New("zonal=true needs Google's gRPC client; build img2web with -tags zonal")
}
