package route

import (
	"net"
	"net/http"
	"net/netip"
	"slices"

	"github.com/realclientip/realclientip-go"
)

// Networks is a set of addresses.
type Networks []netip.Prefix

// Contains reports whether any of the networks holds address.
func (n Networks) Contains(address netip.Addr) bool {
	return slices.ContainsFunc(n, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Proxies are the peers whose X-Forwarded headers are believed. The zero value believes none.
type Proxies struct {
	networks  Networks
	forwarded realclientip.RightmostTrustedRangeStrategy
}

// TrustProxies returns the Proxies in networks.
func TrustProxies(networks Networks) (Proxies, error) {
	ranges := make([]net.IPNet, len(networks))
	for i, network := range networks {
		ranges[i] = net.IPNet{IP: network.Masked().Addr().AsSlice(), Mask: net.CIDRMask(network.Bits(), network.Addr().BitLen())}
	}
	forwarded, err := realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", ranges)
	return Proxies{networks: networks, forwarded: forwarded}, err
}

func (p Proxies) sent(r *http.Request) bool { return p.networks.Contains(peer(r)) }

// ClientAddress is the nearest address on the request's way that is not a proxy's.
func (p Proxies) ClientAddress(r *http.Request) netip.Addr {
	if p.sent(r) {
		if client, err := netip.ParseAddr(p.forwarded.ClientIP(r.Header, r.RemoteAddr)); err == nil {
			return client.Unmap().WithZone("")
		}
	}
	return peer(r)
}

func peer(r *http.Request) netip.Addr {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	return remote.Addr().Unmap().WithZone("")
}

// network is the client's address or, as one IPv6 customer has a whole /64, its network.
func (r *Request) network() string {
	address := r.admission.config.Proxies.ClientAddress(r.Request)
	if address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return "address:" + address.String()
}
