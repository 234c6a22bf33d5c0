package report_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

// TestHTMLInABrowser follows an author through the report. Its parts share one browser, which is slow to start.
func TestHTMLInABrowser(t *testing.T) {
	b := startBrowser(t)
	for _, part := range []struct {
		name   string
		report report.Report
		steps  func(*tab)
	}{
		{"tiles add up", audited(), tilesAddUp},
		{"a tile always means the same", audited(), tilesMeanTheSame},
		{"the view survives reloading, leaving and sharing", audited(), viewSurvives},
		{"search finds what is visible and only narrows", audited(), searchNarrows},
		{"drift", audited(), driftIsShown},
		{"repositories", audited(), repositoriesGroup},
		{"any file can be chosen", scattered(), anyFileCanBeChosen},
		{"long paths on a phone", longPaths(), longPathsDiffer},
		{"new findings come first", baselined(), newComesFirst},
		{"printing", baselined(), printsEverything},
		{"any row can be reached", many(7000), anyRowCanBeReached},
		{"a file is one row however it is spelt", misspelt(), spellingsShareARow},
		{"the links to open by hand", sample(), doubtfulLinksHaveAdvice},
		{"the whole list can be taken away", many(250), listIsExported},
		{
			"a formula is exported as text", report.Report{
				Findings: []check.Finding{local("=a.md", `@b,"c"`, notFound)},
			}, exportIsSafe,
		},
		{"tiles count what is chosen", scattered(), tilesFollowFilters},
		{"a dead page is one row, whatever its anchors and dates", citedOften(), deadPageLeads},
		{"each link has its own replacement", renamedFile(), replacementsAreEachLinks},
		{"drifted links are exported with today's addresses", audited(), driftIsExported},
		{"records", dump(), recordsCanBeChosen},
		{"rankings and notes follow the choice", audited(), rankingsFollow},
		{"only what a baseline would record is new", oneNewDeath(), onlyTheDeathIsNew},
		{"a repository is found by its old name", audited(), oldNameIsFound},
		{"a very large report", mostlyFine(), onlyAttentionIsListed},
		{"no links", report.Report{Files: 2}, noLinks},
		{"every link skipped", allSkipped(), everyLinkSkipped},
		{"foreign text stays text", hostileEverywhere(), textStaysText},
	} {
		t.Run(part.name, func(t *testing.T) { part.steps(b.open(t, part.report)) })
	}
}

func tilesAddUp(p *tab) {
	p.expect(`texts("h1")`, "7 links need attention")
	p.expect(`texts(".tile strong, .tile span").join(" ")`,
		"2 broken 0 suspect 1 archived 0 unverified 1 moved 3 drifted 2 ok 1 skipped")
	p.expect(`texts(".scope")`, "Needs attention 7", "To open by hand 0", "Everything 10")
	p.expect(`texts("#count")`, "7 links that need attention, in 6 rows. Links to the same target share a row.")
	p.expect(`addresses()`, deadURL, archivedURL, renamedURL, shiftedURL, changedURL, removedURL)
}

func tilesMeanTheSame(p *tab) {
	for _, before := range []string{"attention", "all", "moved", "drifted"} {
		p.click(`[value=` + before + `]`)
		p.click(`[value=drifted]`)
		p.expect(`addresses()`, shiftedURL, changedURL, removedURL)
		p.expect(`texts("#count")`, "3 drifted links.")
	}
}

func viewSurvives(p *tab) {
	p.click(`[value=all]`)
	p.choose("kind", "permalink")
	p.click(`[data-sort=address] button`)
	p.click(`[data-sort=address] button`)
	p.write("/o/s/") // The first "/" goes to the search box.
	expectSameView := func() {
		p.t.Helper()
		p.expect(`addresses()`, currentURL, removedURL, changedURL, shiftedURL)
		p.expect(`controls()`, "show=all", "search=o/s/", "kind=permalink")
		p.expect(`texts("[aria-sort=descending]")`, "Address")
	}
	expectSameView()
	p.reload()
	expectSameView()
	shared := p.eval(`location.href`)
	p.visit("data:text/html,elsewhere")
	p.back("Page.frameNavigated")
	expectSameView()

	p.back("Page.navigatedWithinDocument") // One step undoes the whole search.
	p.expect(`controls()`, "show=all", "kind=permalink")
	p.expect(`addresses()`, currentURL, removedURL, changedURL, shiftedURL, renamedURL)

	p.visit("data:text/html,elsewhere")
	p.visit(shared)
	expectSameView()
	p.eval(`location.hash = "show=no&kind=no&sort=constructor&group=no&baseline=new&row=-9&%"`)
	p.expect(`controls()`, "show=attention")
	p.expect(`addresses().length`, "6")
}

func searchNarrows(p *tab) {
	for _, c := range []struct{ search, address string }{
		{"merged", archivedURL},
		{"“Mend it” · merged", archivedURL},
		{"post.md:4", shiftedURL},
		{"drift: removed", removedURL},
		{"THE MANUAL", deadURL},
		{"record 77", deadURL},
		{"limit := 20", changedURL},
	} {
		p.search(c.search)
		p.expect(`addresses()`, c.address)
	}
	p.search("a.org")
	p.expect(`texts(".places li")`, "post.md:1:3 “the manual” Read [the manual](…) first.",
		"dump.jsonl:9:3 record 77, field body")

	// The ok and the skipped links have an "h" too. They are offered, not added.
	p.search("h")
	p.expect(`addresses().length`, "6")
	p.expect(`texts("#widen")`, "Show 3 more matches with another status")
	p.click(`#widen`)
	p.expect(`addresses().length`, "9")
}

func driftIsShown(p *tab) {
	p.click(`#all-drift`)
	p.expect(`addresses()`, renamedURL, shiftedURL, changedURL, removedURL)
	p.expect(`texts("[data-row='1'] .copy")`, "Copy suggestion", "Copy new address")
	p.allowClipboard()
	p.click(`.replacement + .replacement .copy`)
	p.expect(`navigator.clipboard.readText()`, shiftedToURL)

	p.expect(`texts(".status > :first-child")`, "moved", "drift: shifted", "drift: changed", "drift: removed")
	p.expect(`texts("figcaption")`, "Then at line 1, now at line 8", "Then", "Now", "Then (gone now)")
	p.expect(`visible("[data-row='3'] .line").map((line) => [line.localName, `+
		`line.dataset.number, line.textContent].join(" "))`,
		"span 2 // The most.", "del 3 limit := 10", "span 5 // The most.", "ins 6 limit := 20")
}

func repositoriesGroup(p *tab) {
	p.choose("group", "repo")
	p.expect(`texts(".group, .address")`, "o/s 3 links", shiftedURL, changedURL, removedURL,
		"o/r 2 links", archivedURL, renamedURL, "No repository 2 links", deadURL)
	p.click(`#rankings [value="o/r"]`)
	p.expect(`addresses()`, archivedURL, renamedURL)
	p.click(`.chip`)
	p.expect(`addresses().length`, "6")
}

func anyFileCanBeChosen(p *tab) {
	p.expect(`positions()`, "a/README.md:1:3", "b/README.md:2:3", "c/README.md:3:3")
	p.click(`.more`)
	p.expect(`positions().length`, "8")
	p.click(`#rankings [value="d/README.md"]`)
	p.expect(`positions()`, "d/README.md:4:3")

	// This name is last in the ranking, and a part of every other.
	p.click(`#filters [value=file]`)
	p.write("README.md")
	p.pressEnter()
	p.expect(`texts("#count")`, "No link that needs attention matches.")
	p.click(`#widen`)
	p.expect(`positions()`, "README.md:9:3")

	p.click(`#filters [value=file]`)
	p.click(`dialog [value="h/README.md"]`)
	p.expect(`positions()`, "h/README.md:8:3")
}

func longPathsDiffer(p *tab) {
	p.resize(375, 480)
	p.expect(`texts("#rankings bdi").slice(0, 3)`, longFolder+"one.md", longFolder+"three.md", longFolder+"two.md")
	p.expect(`visible("html, #rankings button, `+
		`#rankings bdi").filter((node) => node.scrollWidth > node.clientWidth).length`, "0")
	p.click(`#rankings [value$="two.md"]`)
	p.expect(`positions()`, longFolder+"two.md:1:3")
	p.expect(`visible(".chip, #count, .address").map(inSight)`, "true", "true", "true")
	p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
}

func newComesFirst(p *tab) {
	p.expect(`texts("h1")`, "140 links need attention: 1 new, 139 known")
	p.expect(`texts("[data-row='1'] :is(.address, .new)")`, newURL, "new")
	p.choose("baseline", "new")
	p.expect(`addresses()`, newURL)
	p.choose("baseline", "known")
	p.expect(`texts("#range")`, "1–100 of 130")
}

func printsEverything(p *tab) {
	p.click(`#next`)
	p.print()
	p.expect(`[printed.rows, printed.occurrences, printed.controls, printed.chart]`, "131", "140", "0", "exact,exact")
	p.expect(`addresses().length`, "31")

	p.choose("baseline", "new")
	p.print()
	p.expect(`[printed.rows, printed.filters]`, "1", "baseline: new")
}

func anyRowCanBeReached(p *tab) {
	expectRow := func(number int) {
		p.t.Helper()
		p.expect(`[focusedRow(), inSight(document.activeElement), addresses().length]`,
			fmt.Sprint("https://a.org/", number-1), "true", "100")
	}
	p.expect(`texts("h1")`, "7,000 links need attention")
	p.click(`#row-number`)
	p.write("5,950")
	p.pressEnter()
	expectRow(5950)
	p.click(`#next`)
	expectRow(6001)
	for _, step := range []struct {
		key string
		row int
	}{{"ArrowUp", 6000}, {"ArrowUp", 5999}, {"PageDown", 6099}, {"Home", 1}, {"End", 7000}} {
		p.press(step.key)
		expectRow(step.row)
	}
	p.reload()
	expectRow(7000)
	p.search("a.org/6998")
	p.expect(`addresses()`, "https://a.org/6998")
}

func noLinks(p *tab) {
	p.expect(`texts("h1, h1 + p, main")`, "Nothing was checked", "linkvet found 0 links in 2 files.")
}

func everyLinkSkipped(p *tab) {
	p.expect(`texts("h1, h1 + p")`, "Nothing was checked", "linkvet found 1 link. Every link was skipped.")
	p.expect(`addresses()`, "https://example.com/")
}

func textStaysText(p *tab) {
	p.choose("group", "file")
	p.click(`#filters [value=file]`)
	p.expect(`addresses().length`, "2")
	p.expect(`texts(".label, .context, .excerpt, .group").filter((text) => text.includes("<img src=x")).length`, "7")
	p.expect(`document.querySelectorAll('img, [onerror], a:not([href^="https://"])').length`, "0")
}

func spellingsShareARow(p *tab) {
	p.click(`[data-sort=links] button`)
	p.expect(`texts(".address, .occurrences")`, "docs/my plan.md", "4 links", "other.md", "2 links")
	p.drag(`.position`)
	p.expect(`[getSelection().toString(), addresses().length]`, "a.md:1:3", "2")
	p.click(`.narrow`)
	p.expect(`texts(".chip")`, "file: a.md")
}

func doubtfulLinksHaveAdvice(p *tab) {
	p.click(`[value=doubtful]`)
	p.expect(`texts(".address, .advice")`, "https://b.org/#none", "What to do: "+verdict.MissingAnchor.Advice()+".",
		"#12", "What to do: "+verdict.NoRepository.Advice()+".")
}

func listIsExported(p *tab) {
	p.allowClipboard()
	p.search("a.org/1")
	p.click(`#copy-list`)
	p.expect(`navigator.clipboard.readText().then((text) => text.trim().split("\n").length)`, "112")

	dir := p.t.TempDir()
	p.browser.call(p.t, "", "Browser.setDownloadBehavior", `{"behavior": "allow", "downloadPath": `+quote(dir)+`}`)
	p.click(`#download`)
	p.awaitDownload()
	assertEqual(p.t, strings.Count(readFile(p.t, filepath.Join(dir, "links.csv")), "\n"), 112)
}

func exportIsSafe(p *tab) {
	p.allowClipboard()
	p.click(`#copy-list`)
	p.expect(`navigator.clipboard.readText().then((text) => text.split("\n")[1].split(",broken")[0])`,
		`'=a.md,1,3,local,"'@b,""c"""`)
}

func tilesFollowFilters(p *tab) {
	p.expect(`texts(".tile.broken strong")`, "8")
	p.click(`[value=broken]`)
	p.click(`#rankings [value="d/README.md"]`)
	p.expect(`texts(".tile.broken strong, .scope strong")`, "1", "1", "0", "1")
	p.click(`#chips .inline`)
	p.expect(`[...controls(), ...texts(".tile.broken strong")]`, "show=attention", "8")
}

func deadPageLeads(p *tab) {
	p.click(`[data-sort=links] button`)
	p.expect(`texts(".address, .occurrences")`, deadURL, "4 links", newURL, "2 links")
	p.expect(`texts("[data-row='1'] .own")`, "cited in 2020", "cited in 2021", "cited in 2022")
}

func replacementsAreEachLinks(p *tab) {
	p.expect(`texts(".address, .replacement .code")`, "docs/setup.md", "docs/install.md", "install.md#install")
	p.expect(`texts("td.evidence > p:not(.address)")`, "it was renamed")
	p.allowClipboard()
	p.click(`#copy-list`)
	p.expect(`copiedColumn("suggestion")`, "docs/install.md", "install.md#install")

	p.click(`.narrow`)
	p.expect(`texts("td.evidence > .replacement .code")`, "docs/install.md")
}

func driftIsExported(p *tab) {
	p.allowClipboard()
	p.choose("drift", "any")
	p.search("o/old")
	p.expect(`texts("td.evidence > p:not(.address)")`, "the lines are now at the new address below")
	p.click(`#copy-list`)
	p.expect(`copiedColumn("drift_url")`, shiftedToURL)
	p.expect(`copiedColumn("detail")`, "the lines are now at "+shiftedToURL)
}

func recordsCanBeChosen(p *tab) {
	p.choose("group", "record")
	p.expect(`texts(".group")`, "record 119 (o/r) · team: docs 2 links", "record 120 (o/r) · team: core 1 link",
		"record 20 (o/r) · team: core 1 link", "record 20 (o/s) · team: docs 1 link")
	p.search("record 20")
	p.expect(`positions()`, "dump.jsonl:1:3", "dump.jsonl:4:3")
	p.click(`.chip`)

	p.click(`#filters [value=record]`)
	p.write("20")
	p.pressEnter()
	p.expect(`[...texts(".chip"), ...positions()]`, "record: 20 (o/r)", "dump.jsonl:1:3")
	p.click(`.chip`)

	p.click(`#rankings [value=docs]`)
	p.reload()
	p.expect(`[...texts(".chip"), ...positions()]`, "team: docs", "dump.jsonl:2:3", "dump.jsonl:2:3", "dump.jsonl:4:3")
	p.allowClipboard()
	p.click(`#copy-list`)
	p.expect(`copiedColumn("team")`, "docs", "docs", "docs")
}

func rankingsFollow(p *tab) {
	const drifted = "Drift also affects 1 link outside the drifted tile. List all drifted links"
	p.expect(`texts("#notes p")`, "1 of 6 citations could not be compared, since "+verdict.LacksToken.Cause()+".", drifted)
	p.click(`[value=broken]`)
	p.expect(`texts("#rankings h2, #rankings li, #notes p")`, "Files with the most broken links", "dump.jsonl 1 of 1",
		"post.md 1 of 8", "Hosts with the most broken links", "a.org 2 of 2")

	p.click(`[value=attention]`)
	p.click(`#rankings [value="dump.jsonl"]`)
	p.expect(`texts("#rankings li, #notes p")`, "dump.jsonl 1 of 1", "a.org 1 of 1")
	p.click(`.chip`)
	p.choose("drift", "not compared")
	p.expect(`texts("#notes p")`, "1 citation among these links could not be compared, since "+verdict.LacksToken.Cause()+".")
}

func onlyTheDeathIsNew(p *tab) {
	p.expect(`texts("h1")`, "4 links need attention: 1 new, 1 known")
	p.expect(`texts(".places .badge")`, "new", "known")
	p.choose("baseline", "new")
	p.expect(`addresses()`, newURL)
}

func oldNameIsFound(p *tab) {
	p.click(`#filters [value=repo]`)
	p.write("o/old")
	p.expect(`texts("dialog li")`, "o/r (was o/old) 2 of 2")
	p.pressEnter()
	p.expect(`addresses()`, archivedURL, renamedURL)
	p.eval(`location.hash = "repo=o/old"`)
	p.expect(`addresses()`, renamedURL)
}

func onlyAttentionIsListed(p *tab) {
	p.expect(`texts("#limit")`,
		"As there are more than 50,000 links, this page lists and ranks only those that need attention. The CSV report has them all.")
	p.expect(`[...addresses(), ...texts(".tile.ok strong, .scope strong")]`, deadURL, newURL, "50,000", "2", "0", "50,002")
	p.search("dead")
	p.expect(`[...addresses(), ...texts(".tile.ok strong, .scope strong")]`, deadURL, "–", "1", "0", "–")
}
