package markdown

import "github.com/linkvet/linkvet/extract/internal/scan"

// ScanWithSkipping is Scan with the skipper turned on or off.
func ScanWithSkipping(s *scan.Scanner, skip bool) {
	scanDocument(s, cursor{parser: markdownParser, sectionBytes: sectionBytes}, skip)
}

// ScanInSections is Scan for sections of this size.
func ScanInSections(s *scan.Scanner, size int) {
	scanDocument(s, cursor{parser: markdownParser, sectionBytes: size}, true)
}
