package scan_test

import (
	"strings"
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
		{
			"keys",
			"api_key = 1a2b3c4d, the password is 2a2b3c4d, Bearer 3a2b3c4d, set AUTH_TOKEN to 4a2b3c4d, --secret-key 5a2b3c4d",
			"",
		},
		{"range of SHAs", "1a2b3c4..5d6e7f8", "1a2b3c4" + commit + "1a2b3c4 | 5d6e7f8" + commit + "5d6e7f8"},
		{
			"range in a repository", "a/b@1a2b3c4...5d6e7f8",
			"a/b@1a2b3c4 -> https://github.com/a/b/commit/1a2b3c4 | 5d6e7f8 -> https://github.com/a/b/commit/5d6e7f8",
		},
		{"before a hyphen", "a #12-like cache, unlike RFC #1", "#12" + issue + "12"},
		{"like a number", "ACK 1234567, merge 86069e4", "1234567" + commit + "1234567 | 86069e4" + commit + "86069e4"},
		{"prompt and message id", "root at 4c1d9e0a7b52:/# <01ab34cd$5f99e3a5@a>", ""},
		{
			"pip", "git+https://github.com/a/b.git@v1#egg=b",
			"https://github.com/a/b.git@v1#egg=b -> https://github.com/a/b/tree/v1",
		},
		{"npm", "git+https://github.com/a/b.git#v1", "https://github.com/a/b.git#v1 -> https://github.com/a/b/tree/v1"},
		{"three digits", "see #333 and #125", "#333" + issue + "333 | #125" + issue + "125"},
		{"stack frames", "#26 at ./run.jl:3\n#1  0x00007f in main\n#3 f (x=1) at src/a.c:9", ""},
		{"other frames", "#2 main /src/a.c:3:5 (a.out+0x4a)\n#4  <signal handler called>\n#3 [internal] load metadata", ""},
		{"colours", "color: #123456, background is #fff or #123; #336699", ""},
		{"entity", "&#123; and &#8212;", ""},
		{"line", "a typo on line #221, unlike the command line #7", "#7" + issue + "7"},
		{"emphasis", "_#15_ and __1a2b3c4__, not a_#16 or #17_b", "#15" + issue + "15 | 1a2b3c4" + commit + "1a2b3c4"},
		{"joined", "GH-1/GH-2, pre-GH-3, fix/gh-4", "GH-1" + issue + "1 | GH-2" + issue + "2 | GH-3" + issue + "3"},
		{"SHA as a number", "commit #1a2b3c4, not #2a2b3c4", "1a2b3c4" + commit + "1a2b3c4"},
		{"wrapped id", "> (BuildId:\n> 1a2b3c4d5e)", ""},
		{"leading zero", "#012", ""},
		{"fragment of a file", "docs/a.md#12", ""},
		{"address and UUID", "0x7f3a9c12 123e4567-e89b-12d3-a456-426614174000", ""},
		{"numbers and words", "12345678 1e100000 defaced ed25519", ""},
		{"MD5", "d41d8cd98f00b204e9800998ecf8427e", ""},
		{"in code", "`#12` and ``1a2b3c4``", ""},
	})
}

// expectTexts compares the references in each source, as they are written.
func expectTexts(t *testing.T, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		var got []string
		for _, link := range extracttest.Read(t, "a.txt", source, extracttest.WithRepo) {
			got = append(got, link.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has %q, want %q", source, got, want)
		}
	}
}

func TestNumbersThatAreNoIssues(t *testing.T) {
	expectTexts(t, map[string]string{
		"Linux box 5.15.0-9 #31~20.04.1-Ubuntu SMP":                "",
		"Linux box 5.4.0-113-generic #127-Ubuntu SMP Wed":          "",
		"Linux box 6.6.1 #204 SMP PREEMPT_DYNAMIC":                 "",
		"Linux box 4.4.0 #2 Mon Feb  5 10:00:00":                   "",
		"  #7 auto Q<a, b>::pop(int&) q.h:8:1 (app+0x1f) (Id: 1)":  "",
		"#2 Queue::pop(int, char const*) const src/queue.cc:81":    "",
		"f()::{lambda(int)#2}::operator()":                         "",
		" [8] #12":                                                 "",
		"[3] #45(x::Int64)":                                        "",
		"#512 NEW    cov: 12 ft: 14":                               "",
		"#6 transferring context: 2B done":                         "",
		"In step #2, argument #1 is nil. Error #15: no. PKCS #11.": "",
		"fill: #1234; the background (#112233) is dark":            "",
		"Linux box 6.6.1 #2 ZEN SMP PREEMPT_DYNAMIC":               "",
		"Linux version 6.6.1 (gcc 12) #204+deb2 SMP":               "",
		"Comm: kworker Tainted: G  W 6.6.1-rc2+ #31":               "",
		"FreeBSD 14.0-STABLE #6 stable/14":                         "",
		"* thread #1, stop reason = signal":                        "",
		"  #9 start_thread nptl/create.c:442":                      "",

		"Support FreeBSD 14.0 #6":            "#6",
		"#12 touches parser.c:40":            "#12",
		"See PR#16, not Foo#17":              "#16",
		"Both #14/#15, but not docs/#16":     "#14 #15",
		"Fix the build #7":                   "#7",
		"The last step #2041 is done":        "#2041",
		"[1] #12 has the details":            "#12",
		"#4512 broke f(x) in a.c:12":         "#4512",
		"Allow any colour (#905)":            "#905",
		"Lighten the background (#190233)\n": "#190233",
		"Fix flood fill #4410":               "#4410",
	})
}

func TestHexThatIsNoCommit(t *testing.T) {
	expectTexts(t, map[string]string{
		"Build ID: 5c1e9f0a7b3d2c4e6f8091a2b3c4d5e6f7a8b9c0": "",
		"requestId 7d2e91ab, trace_id: 7d2e91ab00":           "",
		"index 91c2e0a,7b1d3f2..c40e7d1":                     "",
		"eip: b7e31c52 x19 0000007fa2c1e4d0 lr 76f1c2a9":     "",
		"7c01e2a4 5be0a1c2 9a3f10d2":                         "",
		"key material 5e1c0a9b7d3f2e64":                      "",
		`{"name": "5e1c0a9b"} <a title="5e1c0a9b">`:          "",
		" ---> Running in 5e1c0a9b7d3f\n ---> 6e1c0a9b7d3f":  "",
		"5e1c0a9b7d3f: Pull complete":                        "",
		"root@5e1c0a9b7d3f:/# java.lang.Object@5e1c0a9b":     "",
		"We commit 1000000 rows, and 1234567 are left":       "",
		"Linux 5e1c0a9b7d3f 6.6.1 x86_64":                    "",
		"rsp 7ffd0a9b7d30 [<c15e0a9b>]":                      "",

		"Bisected to 7301948, after 11e204751":        "7301948 11e204751",
		"Reverts commit 7301948 and commit 11e204751": "7301948 11e204751",
		"commit-id:5e1c0a9 GitCommit:\"6e1c0a9\"":     "5e1c0a9 6e1c0a9",
		"Broken since 5e1c0a9b7d3f2e64":               "5e1c0a9b7d3f2e64",
		"On dev@5e1c0a9, v2.1@6e1c0a9 (4.x@7e1c0a9)":  "5e1c0a9 6e1c0a9 7e1c0a9",
		"Rebased on origin/main@5e1c0a9":              "5e1c0a9",
		"It lacks an id\n5e1c0a9 adds one":            "5e1c0a9",
		"Merge 5e1c0a9b into 6e1c0a9b":                "5e1c0a9b 6e1c0a9b",
	})
}
