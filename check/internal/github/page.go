package github

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A visitedPage is what is kept of a page on GitHub. Its Verdict goes by the status alone.
type visitedPage struct {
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

func pageSize(key pageKey, p *visitedPage) int {
	if p.Reason.IsTransient() {
		return memo.Discard
	}
	const idBytes = 80
	return 2*entryBytes + 3*len(key.address) + len(p.title) + idBytes*len(p.ids)
}

// embeddedComment matches a comment's address in the JSON that a page embeds. In the text of a comment, the quotes would be escaped.
var embeddedComment = lazyregexp.New(`"url":"https://github\.com(/[^"#]+)#([\w-]+)"`)

// readPage expects a successful reply.
func readPage(resp *network.Response) *visitedPage {
	p := &visitedPage{Verdict: resp.Verdict(), url: resp.URL, movedTo: resp.MovedTo(), ids: map[string]bool{}}
	p.at, _ = ghlink.Parse(resp.URL.String())
	for _, match := range embeddedComment().FindAllSubmatch(resp.Body, -1) {
		if strings.EqualFold(string(match[1]), resp.URL.Path) {
			p.ids[string(match[2])] = true
		}
	}
	showsDocument, isAllRead := false, true
	addAnchors := func(doc *goquery.Document, isWhole bool) {
		isAllRead = isAllRead && isWhole
		for name := range web.Anchors(doc) {
			p.ids[strings.ToLower(name)] = true
			showsDocument = showsDocument || strings.HasPrefix(name, address.UserContentPrefix)
		}
	}
	var embedded []byte
	web.WithDocument(resp, func(doc *goquery.Document, isWhole bool) {
		addAnchors(doc, isWhole)
		embedded = embeddedDocuments(doc)
		showsDocument = showsDocument || doc.Find(".markdown-body").Length() > 0
		p.title = web.Title(doc)
		if p.at.Kind == ghlink.Repo {
			p.archive = archiveOf(doc)
		}
	})
	web.WithDocument(&network.Response{Body: embedded, Complete: true}, addAnchors)
	p.rendered = showsDocument && isAllRead
	p.showsAllLines = isAllRead && !bytes.Contains(resp.Body, []byte("has been truncated"))
	return p
}

// embeddedDocuments returns the rendered documents that a page has only as strings of HTML in its JSON.
func embeddedDocuments(doc *goquery.Document) (markup []byte) {
	for _, script := range doc.Find(`script[type="application/json"]`).EachIter() {
		tokens := json.NewDecoder(strings.NewReader(script.Text()))
		for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
			if text, _ := token.(string); strings.HasPrefix(text, "<") && strings.Contains(text, address.UserContentPrefix) {
				markup = append(markup, text...)
			}
		}
	}
	return markup
}

// subject returns the page's title without the trail that GitHub appends.
func (p *visitedPage) subject() string {
	subject, _, _ := strings.Cut(p.title, " · ")
	return subject
}

func (p *visitedPage) hasID(id string) bool { return p.ids[strings.ToLower(id)] }

// hasHeading looks only at a document's own anchors, and not at those of the page around it.
func (p *visitedPage) hasHeading(name string) bool {
	return p.hasID(address.UserContentPrefix + strings.TrimPrefix(strings.ToLower(name), address.UserContentPrefix))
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
