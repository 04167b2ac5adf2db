package cassandra

import (
	"context"
	"encoding/json"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
)

var (
	devicesTable = table.New(table.Metadata{Name: "devices", Columns: []string{"login", "id", "details"}, PartKey: []string{"login"}, SortKey: []string{"id"}})

	insertDevice            = cql(devicesTable.InsertBuilder().TimestampNamed("at").ToCql())
	deleteDevice            = cql(devicesTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectDevices           = cql(devicesTable.Select("id", "details"))
	selectDeviceOwners      = cql(qb.Select("devices").Distinct("login").LimitNamed("limit").ToCql())
	selectDeviceOwnersAfter = cql(qb.Select("devices").Distinct("login").Where(qb.Token("login").Gt()).LimitNamed("limit").ToCql())
)

type deviceRow struct {
	Login   blog.Login
	ID      []byte
	Details string
}

// PutDevice implements store.Devices.
func (s *Store) PutDevice(ctx context.Context, device blog.Device) error {
	details, err := json.Marshal(device) //nolint:gosec // Each push needs the secret.
	if err != nil {
		return err
	}
	return s.write(ctx, insertDevice.withRow(deviceRow{device.Login, device.ID[:], string(details)}, writtenNow()))
}

// Devices implements store.Devices.
func (s *Store) Devices(ctx context.Context, login blog.Login) (devices []blog.Device, _ error) {
	rows, err := list[deviceRow](ctx, s, selectDevices.with(qb.M{"login": login}))
	for _, row := range rows {
		device := blog.Device{Login: login, ID: hashOf(row.ID)}
		if err := json.Unmarshal([]byte(row.Details), &device); err != nil {
			return nil, err
		}
		devices = append(devices, device)
	}
	return devices, err
}

// DeleteDevice implements store.Devices.
func (s *Store) DeleteDevice(ctx context.Context, id blog.TokenID) error {
	return s.write(ctx, deleteDevice.withRow(deviceRow{Login: id.Login, ID: id.Hash[:]}, writtenNow()))
}

// DeviceOwners implements store.Devices.
func (s *Store) DeviceOwners(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error) {
	page := selectDeviceOwnersAfter
	if after == "" {
		page = selectDeviceOwners
	}
	return list[blog.Login](ctx, s, page.with(qb.M{"login": after, "limit": limit}))
}
