package markdown

import "github.com/linkvet/linkvet/extract/internal/scan"

// ScanWithSkipping is Scan with the skipper turned on or off.
func ScanWithSkipping(s *scan.Scanner, skip bool) {
	(&walker{Scanner: s, parser: linkParser(), parseAll: !skip, sectionBytes: sectionBytes}).scan()
}

// ScanInSections is Scan for sections of this size.
func ScanInSections(s *scan.Scanner, size int) {
	(&walker{Scanner: s, parser: linkParser(), sectionBytes: size}).scan()
}
