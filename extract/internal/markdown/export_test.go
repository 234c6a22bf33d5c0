package markdown

import "github.com/linkvet/linkvet/extract/internal/scan"

// ScanWithSkipping is Scan with the skipper turned on or off.
func ScanWithSkipping(s *scan.Scanner, skip bool) {
	(&walker{Scanner: s, parser: linkParser(), parseAll: !skip}).scan()
}
