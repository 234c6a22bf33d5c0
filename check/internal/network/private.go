package network

import (
	"net/netip"
	"strings"

	"code.dny.dev/ssrf"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var guard = ssrf.New(ssrf.WithAnyPort())

// localEnding matches the last label of a name that only a private network resolves, and
// that of an odd spelling of an IPv4 address, such as 0x7f.1, which a proxy might accept.
var localEnding = lazyregexp.New(`^(?:localhost|local|localdomain|internal|lan|\d+|0x[0-9a-f]*)$`)

// IsPrivateHost reports whether a host is plainly not on the internet, with no look-up.
func IsPrivateHost(hostname string) bool {
	if addr, err := netip.ParseAddr(hostname); err == nil {
		return isPrivateAddr(addr)
	}
	name := strings.ToLower(strings.TrimSuffix(hostname, "."))
	dot := strings.LastIndexByte(name, '.')
	return dot < 0 || localEnding().MatchString(name[dot+1:]) || strings.HasSuffix(name, ".home.arpa")
}

func isPrivateAddr(addr netip.Addr) bool { return guard.SafeAddr(addr.Unmap().WithZone("")) != nil }
