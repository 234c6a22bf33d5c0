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

// distribute sets the answers of a group's jobs, and returns what was said of its repository.
func (r *graphReply) distribute(g *group) repositoryAnswer {
	whole := r.answerAt(r.Data[g.alias], g.alias)
	repository := repositoryAnswer{outcome: whole.outcome}
	var fields map[string]json.RawMessage
	if whole.outcome == Found {
		if json.Unmarshal(whole.value, &repository.facts) != nil ||
			json.Unmarshal(whole.value, &fields) != nil || repository.facts.NameWithOwner == "" {
			return repositoryAnswer{}
		}
	}
	for i, j := range g.jobs {
		j.repository = repository
		if repository.facts != nil {
			j.answer = r.answerAt(fields[fieldAlias(i)], g.alias, fieldAlias(i))
		}
	}
	return repository
}

// answerAt returns the value at a path of aliases, or why there is none.
func (r *graphReply) answerAt(value json.RawMessage, path ...string) answer {
	if len(value) > 0 && string(value) != "null" {
		return answer{value, Found}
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
