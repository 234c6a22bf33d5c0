package api

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A graphReply can hold both data and errors: each field that failed is a null and an error.
type graphReply struct {
	Data   map[string]json.RawMessage
	Errors []graphError
}

type graphError struct {
	Type, Message string
	Path          []json.RawMessage
}

// answerAlias names the field that was asked of a repository, beside its facts.
const answerAlias = "answer"

// accept returns the answer to the question with an alias, and remembers what it says of the repository.
func (c *Client) accept(q question, r *graphReply, alias string) answer {
	whole := r.answerAt(r.Data[alias], alias)
	if q.repo == "" {
		return whole
	}
	if r.errorAt(alias) == "FORBIDDEN" { // SAML or an IP allow list
		c.dropTokenFor(ownerOf(q.repo))
	}
	var node struct {
		Repository
		Answer json.RawMessage
	}
	repository := answer{outcome: whole.outcome}
	if whole.outcome == Found {
		if json.Unmarshal(whole.value, &node) != nil || node.NameWithOwner == "" {
			return answer{}
		}
		repository.facts = new(node.Repository)
	}
	if _, isKnown := c.answers.Peek(question{repo: q.repo}); repository.facts != nil || !isKnown {
		c.answers.Put(question{repo: q.repo}, repository)
	}
	switch {
	case q.Selection == "":
		return repository
	case repository.facts == nil:
		return answer{}
	}
	return r.answerAt(node.Answer, alias, answerAlias)
}

// answerAt returns the value at a path of aliases, or why there is none.
func (r *graphReply) answerAt(value json.RawMessage, path ...string) answer {
	if len(value) > 0 && string(value) != "null" {
		return answer{value: value, outcome: Found}
	}
	switch r.errorAt(path...) {
	case "":
		return answer{outcome: Null}
	case "NOT_FOUND":
		return answer{outcome: NotFound}
	}
	return answer{outcome: Unanswered}
}

// errorAt returns the type of the error that made a path null, if any did. An
// error further down does that too where the schema allows no null there.
func (r *graphReply) errorAt(path ...string) string {
	const other = "OTHER"
	found := ""
	for _, e := range r.Errors {
		start := e.Path[:min(len(e.Path), len(path))]
		if !slices.EqualFunc(start, path,
			func(got json.RawMessage, want string) bool { return string(got) == strconv.Quote(want) }) {
			continue
		}
		found = other
		if len(e.Path) == len(path) && e.Type != "" {
			return e.Type
		}
	}
	return found
}

// The types of error that concern a whole query.
const (
	tooHeavy   = "RESOURCE_LIMITS_EXCEEDED"
	lacksScope = "INSUFFICIENT_SCOPES"
)

// messageOf returns what the first error of a type says, or "" if there is none.
func (r *graphReply) messageOf(errorType string) string {
	if i := slices.IndexFunc(r.Errors, func(e graphError) bool { return e.Type == errorType }); i >= 0 {
		return cmp.Or(r.Errors[i].Message, errorType)
	}
	return ""
}

// isGraphRateLimit reports whether a reply with status 200 is a refusal after all.
func isGraphRateLimit(body []byte) bool {
	const longestRefusal = 4 << 10
	var reply graphReply
	return len(body) < longestRefusal && json.Unmarshal(body, &reply) == nil &&
		slices.ContainsFunc(reply.Errors, func(e graphError) bool {
			saysSo := reply.Data == nil && strings.Contains(e.Message, "rate limit")
			return saysSo || strings.HasPrefix(e.Type, "RATE_LIMIT")
		})
}
