package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/img2web/img2web/internal/blog"
)

func scanDevice(rows *sql.Rows) (device blog.Device, _ error) {
	var details []byte
	if err := rows.Scan(&device.Login, (*hashColumn)(&device.ID), &details); err != nil {
		return device, err
	}
	err := json.Unmarshal(details, &device)
	return device, err
}

// PutDevice implements store.Devices.
func (s *Store) PutDevice(ctx context.Context, device blog.Device) error {
	details, err := json.Marshal(device) //nolint:gosec // Each push needs the secret.
	if err != nil {
		return err
	}
	return s.add(ctx, ordinary, "REPLACE INTO devices SELECT ?1, ?2, ?3 WHERE "+notDeleted, device.Login, device.ID[:], string(details))
}

// Devices implements store.Devices.
func (s *Store) Devices(ctx context.Context, login blog.Login) ([]blog.Device, error) {
	return list(ctx, s, scanDevice, "SELECT login, id, details FROM devices WHERE login = ?", login)
}

// DeleteDevice implements store.Devices.
func (s *Store) DeleteDevice(ctx context.Context, id blog.TokenID) error {
	return s.exec(ctx, "DELETE FROM devices WHERE login = ? AND id = ?", id.Login, id.Hash[:])
}

// DeviceOwners implements store.Devices.
func (s *Store) DeviceOwners(ctx context.Context, after blog.Login, limit int) ([]blog.Login, error) {
	return list(ctx, s, scanValue[blog.Login], "SELECT DISTINCT login FROM devices WHERE login > ? ORDER BY login LIMIT ?", after, limit)
}
