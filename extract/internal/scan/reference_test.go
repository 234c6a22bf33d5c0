package scan_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestReferences(t *testing.T) {
	const issue, commit = " -> https://github.com/o/r/issues/", " -> https://github.com/o/r/commit/"
	extracttest.Run(t, "a.txt", extracttest.WithRepo, extracttest.Cases{
		{"bare", "Fixes #12 (#13).", "#12" + issue + "12 | #13" + issue + "13"},
		{"GH", "see GH-12", "GH-12" + issue + "12"},
		{"qualified", "a/b.c#7", "a/b.c#7 -> https://github.com/a/b.c/issues/7"},
		{"qualified commit", "a/b@1a2b3c4", "a/b@1a2b3c4 -> https://github.com/a/b/commit/1a2b3c4"},
		{"SHA", "in 1a2b3c4d.", "1a2b3c4d" + commit + "1a2b3c4d"},
		{"range of SHAs", "1a2b3c4..5d6e7f8", "1a2b3c4" + commit + "1a2b3c4 | 5d6e7f8" + commit + "5d6e7f8"},
		{"three digits", "see #333 and #125", "#333" + issue + "333 | #125" + issue + "125"},
		{"stack frames", "#26 at ./run.jl:3\n#1  0x00007f in main\n#3 f (x=1) at src/a.c:9", ""},
		{"other frames", "#2 main /src/a.c:3:5 (a.out+0x4a)\n#4  <signal handler called>\n#3 [internal] load metadata", ""},
		{"colours", "color: #123456, background is #fff or #123; #336699", ""},
		{"entity", "&#123; and &#8212;", ""},
		{"leading zero", "#012", ""},
		{"fragment of a file", "docs/a.md#12", ""},
		{"address and UUID", "0x7f3a9c12 123e4567-e89b-12d3-a456-426614174000", ""},
		{"numbers and words", "12345678 1e100000 defaced ed25519", ""},
		{"MD5", "d41d8cd98f00b204e9800998ecf8427e", ""},
		{"in code", "`#12` and ``1a2b3c4``", ""},
	})
}
