package input

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/ascii"
)

// IsBinary tells a binary file from text with a stray NUL, which scraped text has.
func IsBinary(head []byte) bool {
	if bytes.IndexByte(head, 0) < 0 {
		return false
	}
	const escape, strays = 0x1b, 3
	controls := 0
	for _, c := range head {
		if c < ' ' && !ascii.IsSpace(c) && c != escape {
			controls++
		}
	}
	return controls > max(strays, len(head)/100)
}

// ownOutput matches the start of what linkvet writes. Read as an input, an old
// report would keep a repaired link broken for ever.
var ownOutput = regexp.MustCompile(`\A\s*(?:` + strings.Join([]string{
	`"?file"?[,;\t]"?line"?[,;\t]"?column"?[,;\t]"?text"?[,;\t]"?kind"?[,;\t]"?url`, // CSV
	`\{\s*"format":\s*"linkvet-`,                                                      // JSON, cache and baseline
	`(?i:<!doctype html>\s*|<\?xml.*\?>\s*)?<!-- linkvet report -->`,                  // Markdown, HTML and JUnit
	`\{[^\[]*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"linkvet"`, // SARIF
	`.+:\d+:\d+: (?:broken|suspect|archived|unverified|moved|skipped|ok) .+`,          // the terminal report
	`.+:\d+:\d+: \[[a-z-]+\] \S`,                                                      // a list of links
	`::\w+ file=.*title=linkvet`,                                                      // workflow annotations
}, "|") + `)`)

// IsOwnOutput reports whether linkvet wrote the file that starts with head.
func IsOwnOutput(head []byte) bool {
	const signatureBytes = 1 << 10
	return ownOutput.Match(head[:min(len(head), signatureBytes)])
}
