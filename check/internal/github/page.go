package github

import (
	"bytes"
	"cmp"
	"html"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A page is what is kept of one. Its Verdict goes by the status alone.
type page struct {
	verdict.Verdict
	url     *url.URL       // where the redirects ended
	at      ghlink.Address // the same, taken apart; zero if they left GitHub
	movedTo *url.URL

	title   string
	archive ghlink.Archive
	// ids are in lower case. They include those of comments that a script has yet to draw.
	ids map[string]bool
	// rendered reports that the page was read whole, and shows a document.
	rendered bool
	// showsAllLines reports that the page was read whole, and cuts none of its files short.
	showsAllLines bool
}

func pageSize(key pageKey, p *page) int {
	if network.IsTransient(p.Reason) {
		return memo.Discard
	}
	const idBytes = 80
	return 2*entryBytes + 3*len(key.address) + len(p.title) + idBytes*len(p.ids)
}

// documentPrefix tells a document's own anchors from those of the page around it.
const documentPrefix = "user-content-"

var (
	// idAttribute also matches inside the JSON in which GitHub embeds rendered documents.
	idAttribute = lazyregexp.New(` (?:id|name)=\\?"([^"\\]+)`)
	// embeddedComment matches a comment's address in that JSON. In the text of a comment, the quotes would be escaped.
	embeddedComment = lazyregexp.New(`"url":"https://github\.com(/[^"#]+)#([\w-]+)"`)
)

// readPage expects a successful reply.
func readPage(resp *network.Response) *page {
	p := &page{Verdict: resp.Verdict(), url: resp.URL, movedTo: resp.MovedTo(), ids: map[string]bool{}}
	p.at, _ = ghlink.Parse(resp.URL.String())
	showsDocument := false
	for _, match := range idAttribute().FindAllSubmatch(resp.Body, -1) {
		id := strings.ToLower(html.UnescapeString(string(match[1])))
		p.ids[id] = true
		showsDocument = showsDocument || strings.HasPrefix(id, documentPrefix)
	}
	for _, match := range embeddedComment().FindAllSubmatch(resp.Body, -1) {
		if strings.EqualFold(string(match[1]), resp.URL.Path) {
			p.ids[string(match[2])] = true
		}
	}
	web.WithDocument(resp, func(doc *goquery.Document) {
		showsDocument = showsDocument || doc.Find(".markdown-body").Length() > 0
		p.title = web.Title(doc)
		if p.at.Kind == ghlink.Repo {
			p.archive = archiveOf(doc)
		}
	})
	p.rendered = showsDocument && resp.Complete
	p.showsAllLines = resp.Complete && !bytes.Contains(resp.Body, []byte("has been truncated"))
	return p
}

// subject returns the page's title without the trail that GitHub appends.
func (p *page) subject() string {
	subject, _, _ := strings.Cut(p.title, " · ")
	return subject
}

func (p *page) hasID(id string) bool { return p.ids[strings.ToLower(id)] }

func (p *page) hasHeading(name string) bool {
	return p.hasID(documentPrefix + strings.TrimPrefix(strings.ToLower(name), documentPrefix))
}

// userContent is where a repository's own words appear, which may quote the banner.
const userContent = "article, .markdown-body, .BorderGrid, p.f4, a, script, template, textarea"

// archiveOf reads the banner on a repository's page. It removes the user content from doc.
func archiveOf(doc *goquery.Document) (found ghlink.Archive) {
	doc.Find(userContent).Remove()
	for _, element := range doc.Find(`body :containsOwn("archived by the owner")`).EachIter() {
		found = cmp.Or(found, ghlink.ParseBanner(web.TextOf(element)))
	}
	for _, label := range doc.Find(".Label").EachIter() {
		found.Archived = found.Archived || web.TextOf(label) == "Public archive"
	}
	return found
}
