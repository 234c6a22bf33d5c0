package data

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/textio"
)

// This file knows the records of GitHub's REST and GraphQL APIs, of gh, and of GH Archive.

// parts hold a text of their own, or only wrap those that do.
var parts = strings.Fields(`
	payload issue pull_request comment review release discussion commit head_commit
	comments reviews commits items data nodes edges node issues pullRequests`)

// withinPart returns a field's name as seen from the innermost part that holds it.
func withinPart(field []byte) []byte {
	for {
		first, rest, isNested := bytes.Cut(field, []byte("."))
		if !isNested || !namesPart(first) {
			return field
		}
		field = rest
	}
}

func isOneOf(field []byte, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return name == string(field) })
}

// namesPart also knows the comments that a scraper has added under a name of its own, such as review_comments.
func namesPart(name []byte) bool { return isOneOf(name, parts) || namesComments(name) }

func namesComments(name []byte) bool {
	return bytes.Contains(name, []byte("comment")) || bytes.Contains(name, []byte("Comment"))
}

func isPart(field []byte) bool {
	own := withinPart(field)
	return bytes.IndexByte(own, '.') < 0 && namesPart(own)
}

// GitHub shows bodies as Markdown, and titles and commit messages as they are.
var (
	bodies     = []string{"body"}
	plainTexts = []string{"title", "message", "messageHeadline", "messageBody"}
)

func isBody(field []byte) bool { return isOneOf(withinPart(field), bodies) }

// isWritten reports whether a person wrote the field.
func isWritten(field []byte) bool {
	own := withinPart(field)
	return isOneOf(own, bodies) || isOneOf(own, plainTexts)
}

// isScrapedComment is true of a comment in a shape that GitHub does not give: a bare string, or one with a text.
func isScrapedComment(field []byte) bool {
	switch own := withinPart(field); string(own) {
	case "comment", "comments":
		return true
	case "text", "content":
		return namesComments(field[:len(field)-len(own)])
	}
	return false
}

var ownAddresses = []string{"html_url", "url", "repository_url", "issue_url"}

var gitHubDescribers = inEveryPart(slices.Concat(
	describersOf(roleID, "id", "sha", "oid", "number"),
	describersOf(roleOwnRepo, ownAddresses...),
	describersOf(roleOwnRepo, "repo.url", "repo.name", "repository.url", "repository.nameWithOwner", "repo", "repository"),
	describersOf(roleDate, "created_at", "createdAt", "submitted_at", "submittedAt", "author.date", "authoredDate"),
))

func inEveryPart(describers []describer) []describer {
	for i := range describers {
		describers[i].inEveryPart = true
	}
	return describers
}

// isGitHubs reports whether a record is an event, or has a body or a message and
// gives an address in a repository as its own. Titles and addresses alone are a list of links.
func (s *sample) isGitHubs() bool {
	var hasText, isInRepository bool
	for _, f := range s.fields {
		if string(f.name) == "payload" && f.value != "" {
			return false // An export has made one string of it, in which no field can be picked out.
		}
		own := withinPart(f.name)
		hasText = hasText || isWritten(f.name) && string(own) != "title" ||
			string(f.name) == "type" && strings.HasSuffix(f.value, "Event")
		if isOneOf(own, ownAddresses) || string(own) == "repo.url" {
			address, _ := ghlink.Parse(f.value)
			isInRepository = isInRepository || isRecordsAddress(address)
		}
	}
	return hasText && isInRepository
}

// isRecordsAddress is false of a repository's page, which any table may list.
func isRecordsAddress(a ghlink.Address) bool {
	return a.IsThread() || a.Kind == ghlink.Release || a.Repo != "" && address.Hostname(a.URL) == "api.github.com"
}

// HoldsGitHubRecords reports whether JSON begins with one.
func HoldsGitHubRecords(r io.Reader) bool {
	head, _ := io.ReadAll(io.LimitReader(textio.NewReader(r), sampleBytes)) // What cannot be read is none.
	if !bytes.Contains(head, []byte("github.com")) {
		return false
	}
	first := sampleJSON(head)
	return first.isGitHubs()
}
