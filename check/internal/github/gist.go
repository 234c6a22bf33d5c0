package github

import (
	"context"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// checkGist goes as a visitor, since the token of a workflow is refused even public gists.
func (l *link) checkGist(ctx context.Context) verdict.Verdict {
	page := l.page(ctx, l.URL, mayWait)
	v := l.pageVerdict(page)
	if page.Reason == verdict.NotFound && len(l.Path) == 2 && isHex(l.Path[1]) {
		// Repositories follow a renamed user; gists do not, but are still found by id.
		if byID := l.page(ctx, urlOn(gistHost, l.Path[1]), mayWait); byID.Status == verdict.OK &&
			len(byID.at.Path) == 2 {
			v.Suggestion = byID.url.String() + l.suffixFrom("#")
			v.AddDetail("the gist belongs to " + byID.at.Path[0])
		}
	}
	if page.Status != verdict.OK || len(page.at.Path) < 2 || page.hasHeading(l.Fragment) {
		return v
	}
	if c, isComment := parseComment(l.Fragment, gistComments); isComment {
		if page.hasID(l.Fragment) {
			return v
		}
		reply := l.api.Get(ctx, api.Request{Path: "gists/" + page.at.Path[1] + "/comments/" + c.id})
		if reply.Status == verdict.Broken {
			return combine(v, c.missingFrom("the gist"))
		}
		return combine(v, reply.Verdict)
	}
	if strings.HasPrefix(l.Fragment, "file-") {
		return combine(v, page.checkGistFile(l.Fragment))
	}
	if heading := l.headingName(); heading != "" {
		return combine(v, page.checkHeading(heading, "the gist"))
	}
	return v
}

var (
	// gistAnchor matches a file's anchor, and any lines that follow it.
	gistAnchor = lazyregexp.New(`(?s)^(.*?)(?:-(L+C?\d[-:LC\d]*))?$`)
	// gistLineID matches the id that a page gives a line of a file.
	gistLineID = lazyregexp.New(`^(.*)-lc?(\d+)$`)
)

// checkGistFile looks for a file and its lines among the page's ids. Only the letters
// and digits of names are compared: how the rest is spelt is not documented.
func (p *visitedPage) checkGistFile(fragment string) verdict.Verdict {
	parts := gistAnchor().FindStringSubmatch(fragment)
	want := document.Letters(parts[1])
	var listsFiles, hasFile bool
	lineCount := 0
	for id := range p.ids {
		if !strings.HasPrefix(id, "file-") {
			continue
		}
		listsFiles = true
		hasFile = hasFile || document.Letters(id) == want
		if line := gistLineID().FindStringSubmatch(id); line != nil && document.Letters(line[1]) == want {
			number, _ := strconv.Atoi(line[2])
			lineCount = max(lineCount, number)
		}
	}
	cited, _ := ghlink.ParseLines(strings.ReplaceAll(parts[2], "LC", "L"))
	switch {
	case listsFiles && !hasFile && lineCount == 0:
		return verdict.For(verdict.MissingAnchor, "the gist has no file for #"+fragment)
	case lineCount == 0: // A rendered document has no numbered lines.
		return ok()
	case cited.Last > lineCount && !p.showsAllLines:
		return verdict.For(verdict.TooLarge, "the line is not in as much of the file as the gist's page shows")
	}
	if detail := cited.PastEnd("the gist's file", lineCount, ""); detail != "" {
		return verdict.For(verdict.LineOutOfRange, detail)
	}
	return ok()
}
