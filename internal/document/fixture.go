package document

import (
	"iter"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// FixtureEvidence is what must be on disk for a folder to hold fixtures. The more a name can mean, the more that is.
type FixtureEvidence uint8

// The kinds of evidence.
const (
	// NameAlone does for testdata, which means nothing else.
	NameAlone FixtureEvidence = iota
	// CodeNearby is source code or a manifest in or beside a folder such as tests.
	CodeNearby
	// TestsBeside is a test's source file beside a folder such as snapshots or test-drive.
	TestsBeside
)

var (
	fixtureFolder = lazyregexp.New(`(?i)^(?:test[-_]?(?:data|fixtures)|__\w+s__)$`)
	testFolder    = lazyregexp.New(
		`(?i)^(?:tests?|testsuite|e2e|\w+_tests?|test[-_]?(?:files|pages|cases|resources))$|(?:^|[-_.])fixtures?$`)
	sampleFolder = lazyregexp.New(`(?i)(?:^|[-_.])(?:goldens?|snapshots|expected|saved[-_]pages)$|^tests?[-_]\w+$`)
	manualFolder = lazyregexp.New(`(?i)^_?(?:docs?|documentation|manual|content|pages|posts|blog|wiki|guides?)$`)
)

// FixtureFolders yields each folder in a file's slash-separated path that is named like one of fixtures.
func FixtureFolders(name string) iter.Seq2[string, FixtureEvidence] {
	return func(yield func(string, FixtureEvidence) bool) {
		inManual := false
		for rest := name; strings.Contains(rest, "/"); {
			var folder string
			folder, rest, _ = strings.Cut(rest, "/")
			evidence, isCandidate := evidenceFor(folder, rest)
			isChapter := inManual && evidence != NameAlone
			if evidence == CodeNearby && strings.HasPrefix(rest, "fixtures/") {
				evidence = NameAlone // tests/fixtures says as much as test-fixtures.
			}
			if isCandidate && !isChapter && !yield(name[:len(name)-len(rest)-len("/")], evidence) {
				return
			}
			inManual = inManual || manualFolder().MatchString(folder)
		}
	}
}

// evidenceFor is given a folder's name, and a file's path within it.
func evidenceFor(folder, file string) (_ FixtureEvidence, isCandidate bool) {
	switch {
	case fixtureFolder().MatchString(folder):
		return NameAlone, true
	case testFolder().MatchString(folder):
		return CodeNearby, !describesTests(file) || strings.Contains(strings.ToLower(folder), "fixture")
	}
	return TestsBeside, sampleFolder().MatchString(folder)
}

// IsFixture reports whether a slash-separated path is in a folder of tests or fixtures, going by the names alone.
func IsFixture(name string) bool {
	for _, evidence := range FixtureFolders(name) {
		if evidence != TestsBeside {
			return true
		}
	}
	return false
}

// describesTests reports whether a file in a folder of tests is about them, and not their input.
func describesTests(name string) bool {
	return IsReadme(name) || FormatOf(name).IsMarkdown() && !strings.Contains(name, "/")
}
