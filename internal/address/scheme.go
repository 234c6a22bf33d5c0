package address

import "strings"

// IsHTTP reports whether the address starts with http:// or https://, in any case.
func IsHTTP(address string) bool {
	scheme, _, ok := strings.Cut(address[:min(len(address), len("https://"))], "://")
	return ok && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// IsPlainHTTP reports whether the address starts with http://, in any case.
func IsPlainHTTP(address string) bool { return IsHTTP(address) && address[len("http")] == ':' }
