package blog

import "time"

// Device is a browser's or an app's subscription to Web Push. Its JSON is part of the stored formats.
type Device struct {
	Login Login `json:"-"`
	// ID is the hash of the session's token or, behind a gateway, of the Endpoint.
	ID   TokenHash  `json:"-"`
	Kind DeviceKind `json:"kind"`
	// AppToken is an app's own, which it expects to find in each push.
	AppToken string `json:"app_token,omitzero"`

	Endpoint string `json:"endpoint"`
	// PublicKey and Secret are p256dh and auth of RFC 8291, in base64.
	PublicKey string `json:"p256dh"`
	Secret    string `json:"auth"`

	Types  []NotificationType `json:"types"`
	Policy PushPolicy         `json:"policy"`

	// Origin and Language are those of the request that subscribed.
	Origin    string    `json:"origin"`
	Language  string    `json:"language"`
	CreatedAt time.Time `json:"created_at"`
}

// DeviceKind says who reads a device's pushes, and what ends them.
type DeviceKind string

// The kinds. The first two last as long as their token.
const (
	BrowserDevice DeviceKind = "browser"
	AppDevice     DeviceKind = "app"
	GatewayDevice DeviceKind = "gateway"
)

// PushPolicy says whose acts are pushed. The values are Mastodon's.
type PushPolicy string

// The policies.
const (
	PushAll       PushPolicy = "all"
	PushFollowed  PushPolicy = "followed"
	PushFollowers PushPolicy = "follower"
	PushNone      PushPolicy = "none"
)
