//go:build !zonal

package media

import (
	"context"
	"errors"

	"google.golang.org/api/option"
)

func openZonal(context.Context, string, []option.ClientOption) (driver, error) {
	return nil, errors.New("zonal=true needs Google's gRPC client; build img2web with -tags zonal")
}
