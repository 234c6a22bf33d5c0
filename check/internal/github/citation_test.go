package github_test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

const (
	onMain = tool + "/blob/main"
	atHead = tool + "/blob/" + githubtest.HeadSHA
)

var (
	// In June the branch was at the old commit, with a newer one waiting in a pull request.
	june    = time.Date(1999, time.June, 1, 0, 0, 0, 0, time.UTC)
	october = june.AddDate(0, 4, 0)

	withDrift = check.Options{Token: githubtest.Token, Drift: true}
	withPin   = check.Options{Token: githubtest.Token, Pin: true}
)

func writtenAt(date time.Time, addresses ...string) (links []extract.Link) {
	for _, address := range addresses {
		link := extract.NewLink(address)
		link.Date = date
		links = append(links, link)
	}
	return links
}

// drifts returns each finding's status, then its drift.
func drifts(o checktest.Outcome) (all []string) {
	for _, f := range o.Findings {
		all = append(all, strings.TrimSpace(string(f.Status)+" "+string(f.Drift)))
	}
	return all
}

func TestDriftOfPermalinks(t *testing.T) {
	for token, head := range map[string]string{githubtest.Token: githubtest.HeadSHA, "": "HEAD"} {
		n := githubtest.GitHub{}.Network(nil)
		o := checktest.Run(t, n, check.Options{Token: token, Drift: true},
			pinned+"/src/core.go#L2-L3", pinned+"/src/core.go#L12-L13", pinned+"/src/core.go#L20", pinned+"/src/core.go#L30",
			pinned+"/src/gone.go#L1", pinned+"/src/core.go", pinned+"/src/core.go#L99", pinned+"/README.md#L1")
		checktest.AssertEqual(t, drifts(o), []string{
			"ok current", "ok shifted", "ok changed", "ok removed", "ok removed", "ok", "broken", "ok current",
		})
		checktest.AssertEqual(t, o.Findings[1].DriftURL, tool+"/blob/"+head+"/src/core.go#L13-L14")
		checktest.AssertEqual(t, o.Findings[1].Detail, "the lines are now at "+o.Findings[1].DriftURL)
		for _, revision := range []string{githubtest.OldSHA, head} {
			checktest.AssertEqual(t, len(n.Requests("raw.githubusercontent.com/acme/tool/"+revision+"/src/core.go")), 1)
		}
	}
}

func TestDriftFromWhatTheAuthorSaw(t *testing.T) {
	links := append(writtenAt(june,
		onMain+"/src/core.go#L2", onMain+"/src/core.go#L12", onMain+"/src/core.go#L20", onMain+
			"/src/gone.go#L1", onMain+"/src/short.go#L8",
		tool+"/blob/master/src/core.go#L12", tool+"/blame/HEAD/src/core.go#L30", tool+
			"/blob/v1.0/src/core.go#L12", onMain+"/src/new.go#L1",
	), writtenAt(october, onMain+"/src/core.go#L12")...)
	limit := checktest.Reply(http.StatusTooManyRequests, "")
	for _, faults := range []checktest.Routes{nil, {"github.com/": limit, "raw.githubusercontent.com/": limit}} {
		o := checktest.RunLinks(t, githubtest.GitHub{}.Network(faults), withDrift, links...)
		checktest.AssertEqual(t, drifts(o), []string{
			"ok current", "ok shifted", "ok changed", "broken removed", "broken shifted",
			"moved shifted", "ok removed", "ok shifted", "ok", "ok current",
		})
		checktest.AssertEqual(t, o.Findings[2].Verdict, verdict.Verdict{
			Status: verdict.OK, Repo: "acme/tool", ResolvedURL: onMain + "/src/core.go#L20", Drift: verdict.Changed,
			DriftURL: atHead + "/src/core.go#L21", PushedAt: githubtest.PushedAt,
			Detail: "on 1999-06-01, main was at 1a2b3c4; the lines have changed on main",
			Excerpt: &verdict.Excerpt{
				Then: verdict.Passage{FirstLine: 20, Text: "statement number 20"},
				Now:  verdict.Passage{FirstLine: 21, Text: "a rewritten line"},
			},
		})
		checktest.AssertEqual(t, o.Findings[4].DriftURL, atHead+"/src/short.go#L3")
		checktest.AssertEqual(t, o.Findings[1].Suggestion, "")
	}
}

func TestPin(t *testing.T) {
	for _, c := range []struct {
		date       time.Time
		link, want string
	}{
		{june, onMain + "/src/core.go#L12-L13", "ok " + pinned + "/src/core.go#L12-L13"},
		{october, onMain + "/README.md?plain=1#L3", "ok " + atHead + "/README.md?plain=1#L3"},
		{june, onMain + "/src/a%20b.txt#L2", "ok " + pinned + "/src/a%20b.txt#L2"},
		{june, gh + "acme/old-tool/blob/master/src/core.go#L1", "moved renamed " + pinned + "/src/core.go#L1"},
		{june, onMain + "/src/gone.go#L5", "broken missing-path " + pinned + "/src/gone.go#L5"},
		{june, onMain + "/src/short.go#L9", "broken line-out-of-range " + pinned + "/src/short.go#L9"},

		{june, onMain + "/src/gone.go#L6", "broken missing-path " + pinned + "/src/gone.go"},
		{june, onMain + "/src/new.go#L1", "ok"},
		{june, onMain + "/logo.png#L3", "ok"},
		{june.AddDate(-1, 0, 0), onMain + "/src/core.go#L1", "ok"},
		{june.AddDate(9000, 0, 0), onMain + "/src/core.go#L1", "ok"},
		{june, onMain + "/src/core.go", "ok"},
		{june, tool + "/blob/v1.0/src/core.go#L1", "ok"},
		{june, tool + "/blob/1a2b3c4/src/core.go#L1", "ok"},
		{june, tool + "/blob/no-branch/src/core.go#L1", "broken missing-revision"},
	} {
		for _, contrary := range []bool{false, true} {
			o := checktest.RunLinks(t, githubtest.GitHub{Contrary: contrary}.Network(nil), withPin, writtenAt(c.date, c.link)...)
			if got := o.Verdicts()[0]; got != c.want || o.Findings[0].Drift != "" || len(o.Warnings) > 0 {
				t.Errorf("%s\n got %s (%s), with the warnings %q\nwant %s", c.link, got, o.Findings[0].Detail, o.Warnings, c.want)
			}
		}
	}
}

func TestNothingIsGuessedWithoutADateOrAToken(t *testing.T) {
	for lack, c := range map[verdict.Lack]struct {
		token string
		date  time.Time
	}{verdict.LacksDate: {token: githubtest.Token}, verdict.LacksToken: {date: june}} {
		opts := check.Options{Token: c.token, Drift: true, Pin: true}
		o := checktest.RunLinks(t, githubtest.GitHub{}.Network(nil), opts,
			writtenAt(c.date, onMain+"/src/core.go#L12", onMain+"/src/core.go#L20")...)
		checktest.AssertEqual(t, append(drifts(o), o.Verdicts()...), []string{"ok", "ok", "ok", "ok"})
		checktest.AssertEqual(t, o.Findings[0].Uncompared, lack)
	}
}

func TestPrivateLinesAreNeitherShownNorPinned(t *testing.T) {
	const secret = gh + "acme/secret/blob/"
	opts := check.Options{Token: githubtest.Token, Drift: true, Pin: true}
	o := checktest.RunLinks(t, githubtest.GitHub{}.Network(nil), opts,
		writtenAt(june, secret+"main/src/core.go#L12", secret+githubtest.OldSHA+"/src/core.go#L12")...)
	for _, f := range o.Findings {
		checktest.AssertEqual(t, f.Verdict, verdict.Verdict{
			Status: verdict.Suspect, Reason: verdict.PrivateRepository, Repo: "acme/secret", ResolvedURL: f.URL,
			Uncompared: verdict.LacksText, Detail: "acme/secret is private, so readers get a 404",
		})
	}
}

func TestCitationsStayOutOfTheCache(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "cache")
	run := func(opts check.Options) check.Finding {
		opts.CacheFile = cache
		return checktest.RunLinks(t, githubtest.GitHub{}.Network(nil), opts,
			writtenAt(june, onMain+"/src/core.go#L12")...).Findings[0]
	}
	got := []string{
		run(withPin).Suggestion, run(withToken).Suggestion, run(withPin).Suggestion,
		string(run(withDrift).Drift), string(run(withToken).Drift),
	}
	checktest.AssertEqual(t, got, []string{pinned + "/src/core.go#L12", "", pinned + "/src/core.go#L12", "shifted", ""})
}

func TestCitationsShareBatches(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.RunLinks(t, n, withDrift,
		writtenAt(october, checktest.Numbered(gh+"many/r%d/blob/main/src/core.go#L3", 200)...)...)
	if sent := len(n.Requests("")); sent > 15 || o.Findings[199].Drift != verdict.Current {
		t.Errorf("%d requests, and the drift %q", sent, o.Findings[199].Drift)
	}
}

func TestTheHTMLReportLeadsToTodaysCode(t *testing.T) {
	o := checktest.Run(t, githubtest.GitHub{}.Network(nil), withDrift,
		pinned+"/src/core.go#L20", pinned+"/src/core.go#L30", pinned+"/src/gone.go#L1")
	var page strings.Builder
	if err := report.Write(&page, report.HTML, report.Report{Findings: o.Findings}); err != nil {
		t.Fatal(err)
	}
	var addresses []string
	for _, match := range regexp.MustCompile(`"drift_url":"([^"]*)"`).FindAllStringSubmatch(page.String(), -1) {
		addresses = append(addresses, match[1])
	}
	checktest.AssertEqual(t, addresses, []string{atHead + "/src/core.go#L21", atHead + "/src/core.go"})
}
