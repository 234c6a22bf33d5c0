package markdown

import (
	"sync"

	"github.com/yuin/goldmark/v2/parser"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/mdparser"
)

var (
	mdxParser  = sync.OnceValue(func() parser.Parser { return mdparser.New(mdparser.MDX) })
	mdxComment = lazyregexp.New(`(?s)\{/\*.*?\*/\}`)
	// mdxScript matches an expression, or a block of imports and exports.
	mdxScript = lazyregexp.New(`\{[^{}\n]*\}|(?m:^)(?:import|export) (?:[^\r\n]+\r?\n?)+`)
)

// ScanMDX reads a document in MDX. It never fails.
func ScanMDX(s *scan.Scanner) error {
	(&walker{Scanner: s, parser: mdxParser(), parseAll: true}).scan()
	dropCalls(s, mdxScript())
	placeWithin(s, mdxComment(), scan.InComment)
	return nil
}
