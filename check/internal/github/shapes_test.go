package github_test

import (
	"fmt"
	"maps"
	"net/http"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	gh     = "https://github.com/"
	tool   = gh + "acme/tool"
	raw    = "https://raw.githubusercontent.com/acme/tool/"
	gist   = "https://gist.github.com/"
	api    = "https://api.github.com/"
	pinned = tool + "/blob/" + githubtest.OldSHA
)

var withToken = check.Options{Token: githubtest.Token}

// shapes have the same verdict with a token and without.
var shapes = map[string]string{
	tool:                                  "ok",
	"http://www.github.com/ACME/Tool.git": "ok",
	tool + "?tab=readme-ov-file#getting-started": "ok",
	tool + "#readme":                              "ok",
	tool + "#no-such-heading":                     "suspect missing-anchor",
	gh + "acme/nothing":                           "broken missing-repository",
	gh + "acme/nothing/issues/1":                  "broken missing-repository",
	gh + "acme/pirate":                            "broken taken-down",
	gh + "acme/attic":                             "archived archived-repository",
	gh + "acme/cellar/issues/1":                   "archived archived-repository",
	gh + "acme/crypt/actions":                     "archived archived-repository",
	gh + "acme/vault":                             "archived archived-repository",
	tool + "#gh-dark-mode-only":                   "ok",
	gh + "acme/attic/issues/99":                   "broken missing-issue",
	gh + "acme/old-attic":                         "archived archived-repository " + gh + "acme/attic",
	gh + "acme/old-tool/blob/main/src/core.go#L3": "moved renamed " + tool + "/blob/main/src/core.go#L3",
	gh + "acme/old-tool/blob/main/none":           "broken missing-path",

	gh + "acme":                          "ok",
	gh + "nobody":                        "broken not-found",
	gh + "features/actions":              "ok",
	gh + "settings/keys":                 "unverified login-required",
	tool + "/actions":                    "ok",
	tool + "/settings/secrets":           "unverified login-required",
	tool + "/generate":                   "unverified login-required",
	tool + "/a-new-view":                 "suspect soft-404",
	tool + "/isues/1":                    "suspect soft-404",
	gh + "acme/old-tool/isues/1":         "suspect soft-404",
	tool + "/pull/2/fils":                "suspect soft-404",
	tool + "/issues/new/choose":          "unverified login-required",
	tool + "/docs/guide":                 "suspect soft-404",
	tool + "/releases/tags/v1.0":         "suspect soft-404",
	tool + "/network/members":            "unverified login-required",
	tool + "/suites/1/artifacts/2":       "unverified login-required",
	tool + "/releases/new":               "unverified login-required",
	tool + "/pull/2/conflicts":           "unverified login-required",
	tool + "/actions/runs/1/artifacts/2": "unverified login-required",
	gh + "orgs/acme/a-new-view":          "unverified login-required",
	gh + "topics/none":                   "broken not-found",
	tool + "/actions/runs/1":             "broken not-found",
	tool + "/archive/none.zip":           "broken not-found",
	tool + "/docs/setup.md":              "broken not-found",
	tool + "/stargazers":                 "unverified login-required",
	tool + "/security/dependabot/3":      "unverified login-required",
	gh + "acme/nothing/settings":         "broken missing-repository",
	gh + "user-attachments/assets/1":     "unverified login-required",
	gh + "orgs/acme/projects/3":          "unverified login-required",

	pinned + "/src/core.go#L40":                     "ok",
	pinned + "/src/core.go#L41":                     "broken line-out-of-range",
	pinned + "/src/core.go#L2C4-L41C2":              "broken line-out-of-range",
	pinned + "/src/core.go#LL2C4-L40C2":             "ok",
	pinned + "/src/core.go#L39L41":                  "broken line-out-of-range",
	pinned + "/src/core.go#L39:L41":                 "broken line-out-of-range",
	pinned + "/src/core.go#L39-99":                  "ok",
	pinned + "/src/a%20b.txt#L2":                    "ok",
	pinned + "/src/a%20b.txt#L3":                    "broken line-out-of-range",
	pinned + "/src/huge.txt#L30000":                 "ok",
	pinned + "/src/huge.txt#L30001":                 "broken line-out-of-range",
	pinned + "/logo.png#L9":                         "ok",
	pinned + "/src/none.go":                         "broken missing-path",
	pinned + "/src/%22%7D%20x.go":                   "broken missing-path",
	pinned + "/src":                                 "ok",
	tool + "/blob/1a2b3c4/src/gone.go#L5":           "ok",
	tool + "/blob/0000aaa/src/core.go":              "broken missing-revision",
	tool + "/blob/v1.0/src/gone.go":                 "ok",
	tool + "/blob/HEAD/src/none.go":                 "broken missing-path",
	tool + "/blob/fix/deep/name/src/core.go#L40":    "ok",
	tool + "/blob/v1.0/next/src/core.go":            "ok",
	tool + "/blob/master/docs":                      "moved renamed " + tool + "/tree/main/docs",
	tool + "/blob/no-branch/src/core.go":            "broken missing-revision",
	tool + "/blob/main":                             "broken missing-path",
	tool + "/tree/main":                             "ok",
	tool + "/tree/main/src/core.go":                 "ok",
	tool + "/tree/main/docs#manual":                 "ok",
	tool + "/tree/main/docs#none":                   "suspect missing-anchor",
	tool + "/tree/master/docs":                      "moved renamed " + tool + "/tree/main/docs",
	tool + "/blame/main/src/core.go#L99":            "broken line-out-of-range",
	tool + "/raw/main/logo.png":                     "ok",
	tool + "/blob/main/README.md#Getting-Started":   "ok",
	tool + "/blob/main/README.md#user-content-tool": "ok",
	tool + "/blob/main/README.md#description":       "suspect missing-anchor",
	tool + "#feedback":                              "suspect missing-anchor",
	tool + "/blob/main/README.md#none":              "suspect missing-anchor",
	tool + "/blob/main/README.md?plain=1#L3":        "ok",
	tool + "/blob/main/docs/long.md#appendix":       "ok",
	raw + "refs/heads/main/src/core.go":             "ok",
	raw + githubtest.OldSHA + "/none":               "broken missing-path",

	tool + "/commit/1a2b3c4":                                  "ok",
	tool + "/commit/" + githubtest.OldSHA + ".patch":          "ok",
	tool + "/commit/0000aaa":                                  "broken missing-revision",
	tool + "/commit/1a2b3c4#commitcomment-7003":               "ok",
	tool + "/commit/f00dfee#commitcomment-7003":               "broken missing-comment",
	tool + "/commit/1a2b3c4#diff-" + githubtest.OldSHA + "R1": "ok",
	tool + "/compare/v1.0...main":                             "ok",
	tool + "/compare/v1.0...none":                             "broken missing-revision",
	tool + "/releases":                                        "ok",
	tool + "/releases/latest":                                 "ok",
	tool + "/releases/tag/v1.0":                               "ok",
	tool + "/releases/tag/bare-tag":                           "ok",
	tool + "/releases/tag/v9":                                 "broken missing-revision",
	tool + "/releases/download/v1.0/tool.zip":                 "ok",
	tool + "/releases/download/v1.0/none.zip":                 "broken not-found",
	tool + "/wiki/Setup#linux":                                "ok",
	tool + "/wiki/Setup#none":                                 "suspect missing-anchor",
	tool + "/wiki/Setup/abcdef1":                              "unverified catch-all",
	tool + "/wiki/Setup.md":                                   "ok",
	tool + "/wiki/images/plan.png":                            "ok",
	tool + "/wiki/images/none.png":                            "broken not-found",
	tool + "/wiki/Version-1.2":                                "broken not-found",
	tool + "/wiki/None":                                       "broken not-found",

	tool + "/issues/1#event-1":                         "ok",
	tool + "/issues/2":                                 "ok",
	tool + "/issues/4":                                 "ok",
	tool + "/issues/5":                                 "broken gone",
	tool + "/issues/6":                                 "moved transferred " + gh + "acme/Other/issues/1",
	tool + "/issues/99":                                "broken missing-issue",
	tool + "/issues/99999999999":                       "broken missing-issue",
	tool + "/issues/1#issuecomment-5000000001":         "ok",
	tool + "/issues/3#issuecomment-3249":               "ok",
	tool + "/issues/1#issuecomment-9":                  "broken missing-comment",
	tool + "/issues/1#issuecomment-200":                "broken missing-comment",
	tool + "/pull/2#pullrequestreview-7001":            "ok",
	tool + "/pull/2#pullrequestreview-9":               "broken missing-comment",
	tool + "/issues/6#issuecomment-9":                  "unverified anchor-not-checked " + gh + "acme/Other/issues/1#issuecomment-9",
	tool + "/issues/6#issuecomment-5000000001":         "moved transferred " + gh + "acme/Other/issues/1#issuecomment-5000000001",
	tool + "/issues/70":                                "ok",
	tool + "/discussions/70#discussioncomment-700":     "ok",
	tool + "/pull/2#discussion_r7002":                  "ok",
	tool + "/pull/2/files#r7002":                       "ok",
	tool + "/pull/2/commits/1a2b3c4":                   "ok",
	tool + "/pull/2/commits/0000aaa":                   "broken missing-revision",
	tool + "/pull/2/commits/1a2b3c4#r9":                "broken missing-comment",
	gh + "orgs/acme/discussions/1#discussioncomment-9": "unverified unexpected-reply",
	tool + "/pull/2#discussion_r9":                     "broken missing-comment",

	gist + "abc123": "ok",
	gist + "acme/abc123/" + githubtest.OldSHA:  "ok",
	gist + "acme/abc123#file-c-notes_v2-md-L3": "ok",
	gist + "acme/abc123#file-none-md":          "suspect missing-anchor",
	gist + "acme/abc123#no-such-heading":       "unverified anchor-not-checked",
	gist + "acme/abc123#gistcomment-7005":      "ok",
	gist + "acme/abc123#gistcomment-9":         "broken missing-comment",
	gist + "acme/abc123#file-run-sh-L1-L2":     "ok",
	gist + "acme/abc123#file-run-sh-L2-L3":     "broken line-out-of-range",
	gist + "acme/abc123#file-run-sh-L1C2-L2C4": "ok",
	gist + "acme/abc123#file-run-sh-L1L3":      "broken line-out-of-range",
	gist + "acme/b16#file-log-L900":            "unverified too-large",
	gist + "acme/def456":                       "broken not-found",
	gist + "former-name/abc123":                "broken not-found " + gist + "acme/abc123",

	api + "repos/acme/attic":                              "archived archived-repository",
	api + "repos/acme/tool/hooks":                         "ok",
	api + "repos/acme/nothing/labels/bug":                 "broken missing-repository",
	api + "repos/acme/old-tool/issues/1/comments":         "moved renamed " + api + "repos/acme/tool/issues/1/comments",
	api + "repos/acme/tool/issues/6":                      "moved transferred",
	api + "repos/acme/tool/issues/99":                     "broken missing-issue",
	api + "repos/acme/tool/pulls/2":                       "ok",
	api + "repos/acme/tool/issues/comments/200":           "ok",
	api + "repos/acme/tool/issues/comments/9":             "broken missing-comment",
	api + "repos/acme/tool/issues/comments/200/reactions": "ok",
	api + "repos/acme/tool/labels/bug":                    "ok",
	api + "repos/acme/tool/labels/none":                   "broken not-found",
	api + "repos/acme/tool/git/commits/0000aaa":           "broken missing-revision",
	api + "repos/acme/tool/contents/src/gone.go?ref=v1.0": "ok",
	api + "repos/acme/tool/contents/src/gone.go":          "broken missing-path",
	api + "repos/acme/tool/traffic/views":                 "unverified login-required",
	api + "users/acme/followers":                          "ok",
	api + "users/nobody":                                  "broken not-found",
	api + "gists/abc123":                                  "ok",
	api + "user/keys":                                     "unverified login-required",

	"#1":                 "ok",
	"#99":                "suspect unmatched-reference",
	"1a2b3c4":            "ok",
	"9e8d7c6b":           "suspect unmatched-reference",
	"acme/tool#99":       "broken missing-issue",
	"acme/attic@1a2b3c4": "archived archived-repository",

	"https://short.org/7xk#L41": "broken line-out-of-range",
	"https://short.org/7xk#L4":  "moved permanent-redirect " + pinned + "/src/core.go#L4",
}

func TestGitHubShapes(t *testing.T) {
	const discussion = tool + "/discussions/4#discussioncomment-"
	for token, own := range map[string]map[string]string{
		githubtest.Token: {
			gh + "acme/secret":                           "suspect private-repository",
			gh + "acme/secret/blob/main/src/core.go#L3":  "suspect private-repository",
			gh + "acme/secret/blob/main/src/core.go#L99": "broken line-out-of-range",
			gh + "acme/secret/issues/99":                 "broken missing-issue",
			tool + "/blob/master/src/core.go#L3":         "moved renamed " + tool + "/blob/main/src/core.go#L3",
			discussion + "4119":                          "ok",
			tool + "/commits/fix/deep/name":              "ok",
			tool + "/commits/main/src/core.go":           "ok",
			discussion + "7004":                          "ok",
			discussion + "9":                             "broken missing-comment",
		},
		"": {
			gh + "acme/secret":  "broken missing-repository",
			discussion + "4119": "unverified needs-token",
		},
	} {
		for _, contrary := range []bool{false, true} {
			t.Run(fmt.Sprintf("token=%t,contrary=%t", token != "", contrary), func(t *testing.T) {
				maps.Copy(own, shapes)
				n := githubtest.GitHub{Contrary: contrary}.Network(checktest.Routes{
					"short.org/7xk": checktest.Redirect(http.StatusMovedPermanently, pinned+"/src/core.go"),
				})
				if o := checktest.Expect(t, n, check.Options{Token: token}, own); o.Err != nil || len(o.Warnings) > 0 {
					t.Errorf("error %v, warnings %q", o.Err, o.Warnings)
				}
			})
		}
	}
}

func TestGitHubEvidence(t *testing.T) {
	o := checktest.Run(t, githubtest.GitHub{}.Network(nil), withToken,
		"#2", "1a2b3c4", tool+"/blob/1a2b3c4/src/core.go#L41", gh+"acme/old-attic/issues/3", gh+"acme/secret/issues/1")
	var got []verdict.Verdict
	for _, f := range o.Findings {
		if isPublic := f.Reason != verdict.PrivateRepository; isPublic {
			checktest.AssertEqual(t, f.PushedAt, githubtest.PushedAt)
			f.PushedAt = ""
		}
		got = append(got, f.Verdict)
	}
	checktest.AssertEqual(t, got, []verdict.Verdict{
		{
			Status: verdict.OK, Repo: "acme/tool", ResolvedURL: tool + "/pull/2", Title: "Mend the crash", State: verdict.Merged,
		},
		{Status: verdict.OK, Repo: "acme/tool", ResolvedURL: tool + "/commit/" + githubtest.OldSHA, Title: "First commit"},
		{
			Status: verdict.Broken, Reason: verdict.LineOutOfRange, Repo: "acme/tool", ResolvedURL: pinned + "/src/core.go#L41",
			Title: "First commit", Detail: "line 41 is past the end: src/core.go has 40 lines at 1a2b3c4",
		},
		{
			Status: verdict.Archived, Reason: verdict.ArchivedRepository, Repo: "acme/attic", ArchivedAt: "2024-03-05",
			ResolvedURL: gh + "acme/attic/issues/3", Suggestion: gh + "acme/attic/issues/3",
			Title: "A long thread", State: verdict.Closed,
			Detail: "acme/attic was archived on 2024-03-05; acme/old-attic is now acme/attic",
		},
		{
			Status: verdict.Suspect, Reason: verdict.PrivateRepository,
			Repo: "acme/secret", ResolvedURL: gh + "acme/secret/issues/1",
			Detail: "acme/secret is private, so readers get a 404",
		},
	})
}

func TestPrivateRepositoryGivesAwayNoContent(t *testing.T) {
	o := checktest.Run(t, githubtest.GitHub{}.Network(nil), withToken,
		gh+"acme/secret/commit/HEAD", gh+"acme/secret/blob/main/src/core.go#L99")
	checktest.AssertEqual(t, o.Findings[0].ResolvedURL, gh+"acme/secret/commit/HEAD")
	checktest.AssertEqual(t, o.Findings[1].Detail,
		"the line is past the end of the file; acme/secret is private, so readers get a 404")
}

func TestVisitorReadsEveryWordingOfTheBanner(t *testing.T) {
	o := checktest.Run(t, githubtest.GitHub{}.Network(nil), check.Options{},
		gh+"acme/attic", gh+"acme/cellar", gh+"acme/crypt", gh+"acme/other")
	var got []string
	for _, f := range o.Findings {
		got = append(got, fmt.Sprint(f.Repo, " ", f.Status, " ", f.ArchivedAt))
	}
	checktest.AssertEqual(t, got, []string{
		"acme/attic archived 2024-03-05", "acme/cellar archived 2023-01-02", "acme/crypt archived ", "acme/Other ok ",
	})
}

func TestVisitorFindsCommentsInAnIssuesEmbeddedData(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"api.github.com/": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "3600"),
	})
	checktest.Expect(t, n, check.Options{}, map[string]string{
		tool + "/issues/1#issuecomment-5000000001": "ok", tool + "/issues/1#issuecomment-9": "unverified rate-limited",
	})
}

func TestVisitorSparesTheQuotas(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.Run(t, n, check.Options{}, tool, gh+"ACME/TOOL#tool", tool+"/issues/1#issuecomment-5000000001",
		tool+"/pull/2/files#r7002", pinned+"/src/core.go#L1", pinned+"/src/core.go#L2")
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 6})
	checktest.AssertEqual(t, len(n.Requests("")), 4) // the repository, the two threads and the raw file
}
