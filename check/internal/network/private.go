package network

import (
	"net/netip"
	"strings"

	"code.dny.dev/ssrf"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var guard = ssrf.New(ssrf.WithAnyPort())

// localName matches the names that only a private network resolves, and the
// odd spellings of IPv4 addresses, such as 0x7f.1, that a proxy might accept.
var localName = lazyregexp.New(
	`(?i)^[^.]*$|\.(?:localhost|local|localdomain|internal|lan|home\.arpa|\d+|0x[0-9a-f]*)$`)

// IsPrivateHost reports whether a host is plainly not on the internet, with no look-up.
func IsPrivateHost(hostname string) bool {
	if addr, err := netip.ParseAddr(hostname); err == nil {
		return isPrivateAddr(addr)
	}
	return localName().MatchString(strings.TrimSuffix(hostname, "."))
}

func isPrivateAddr(addr netip.Addr) bool { return guard.SafeAddr(addr.Unmap().WithZone("")) != nil }
