package github

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
)

// A repository is what is known of one, or why nothing is.
type repository struct {
	name    string // the present OWNER/NAME
	private bool
	// visited means that it was found by its page, and not by the token.
	visited bool
	archive archive
	problem *verdict.Verdict
}

// An archive says whether and when a repository was archived.
type archive struct {
	archived bool
	day      string // YYYY-MM-DD; GitHub does not know it for every repository
}

func (a archive) String() string {
	if a.day == "" {
		return "is archived"
	}
	return "was archived on " + a.day
}

// repository costs no request if any GraphQL question about it has been answered.
func (c *Checker) repository(ctx context.Context, name string) repository {
	return c.repositories.Get(strings.ToLower(name), func() repository {
		facts := c.graph.repository(ctx, name)
		if facts == nil || facts.IsDisabled || facts.IsLocked {
			return c.visitRepository(ctx, name)
		}
		repo := repository{name: facts.NameWithOwner, private: facts.IsPrivate, archive: archive{archived: facts.IsArchived}}
		if facts.IsArchived && !facts.ArchivedAt.IsZero() {
			repo.archive.day = facts.ArchivedAt.UTC().Format(time.DateOnly)
		}
		return repo
	})
}

func (c *Checker) visitRepository(ctx context.Context, name string) repository {
	page := c.homePage(ctx, name)
	problem := missing(page.Verdict, verdict.MissingRepository, "the repository "+name+" does not exist, or is private")
	if page.HTTPStatus == http.StatusUnavailableForLegalReasons {
		problem.Status, problem.Reason, problem.Detail = verdict.Broken, verdict.TakenDown, "GitHub has taken "+name+" down"
	}
	if problem.Status != verdict.OK {
		return repository{problem: &problem}
	}
	present := cmp.Or(page.at.Repo, name)
	// An address works in any letter case; the title has the true one.
	for word := range strings.FieldsFuncSeq(page.title, func(r rune) bool { return r == ' ' || r == ':' }) {
		if strings.EqualFold(word, present) {
			present = word
		}
	}
	return repository{name: present, visited: true, archive: page.archive}
}

// tokenSees reports whether the token's word on the repository can be taken.
// A weak token is told "not found" of what any visitor can see.
func (l link) tokenSees(ctx context.Context) bool {
	return l.api.hasTokenFor(l.Repo) && !l.repository(ctx, l.Repo).visited
}

// home checks a link to the repository itself, whose fragment is in its README.
func (l link) home(ctx context.Context) verdict.Verdict {
	name := l.headingName()
	if name == "" || l.hasHeading(ctx, "HEAD", "README.md", name) {
		return ok()
	}
	return and(ok(), l.visit(ctx, homeURL).heading(name, "the README"))
}

// userContent is where a repository's own words appear, which may quote the banner.
const userContent = "article, .markdown-body, .BorderGrid, p.f4, a, script, template, textarea"

var banner = regexp.MustCompile(`^This repository (?:was|has been) archived by the owner(?: on (\w+ \d+, \d{4})| before [^.]+)?\. It is now read-only\.$`)

// archiveOf reads the banner on a repository's page. It removes the user content from doc.
func archiveOf(doc *goquery.Document) archive {
	doc.Find(userContent).Remove()
	var found archive
	for _, element := range doc.Find(`body :containsOwn("archived by the owner")`).EachIter() {
		if match := banner.FindStringSubmatch(web.TextOf(element)); match != nil {
			found.archived = true
			for _, layout := range []string{"Jan 2, 2006", "January 2, 2006"} {
				if day, err := time.Parse(layout, match[1]); err == nil {
					found.day = day.Format(time.DateOnly)
				}
			}
		}
	}
	for _, label := range doc.Find(".Label").EachIter() {
		found.archived = found.archived || web.TextOf(label) == "Public archive"
	}
	return found
}
