package address

// CutPath cuts an address before its query or fragment.
func CutPath(address string) (path, rest string) {
	for i := range len(address) {
		if address[i] == '?' || address[i] == '#' {
			return address[:i], address[i:]
		}
	}
	return address, ""
}
