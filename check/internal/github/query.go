package github

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A field is a GraphQL selection and its arguments. The selection is always a
// constant, which names them $a, $b and $n: users' text travels only as variables.
type field struct {
	selection string
	a, b      string
	n         int32
}

// A question asks for a field of a repository, named in lower case. With no
// field it asks only for the facts that come with every answer.
type question struct {
	repo string
	field
}

const repositoryFields = "nameWithOwner isPrivate isArchived archivedAt isDisabled isLocked"

type repositoryFacts struct {
	NameWithOwner                               string
	IsPrivate, IsArchived, IsDisabled, IsLocked bool
	ArchivedAt                                  time.Time
}

// A query is a batch of questions, written out.
type query struct {
	selections   strings.Builder
	declarations []string
	variables    map[string]json.RawMessage
	groups       map[string]group // by alias
}

// A group is the jobs that share one field of the query's root.
type group struct {
	repo string
	jobs []*job
}

// newQuery expects a batch that is sorted by repository.
func newQuery(batch []*job) *query {
	q := &query{variables: map[string]json.RawMessage{}, groups: map[string]group{}}
	for len(batch) > 0 {
		repo, n := batch[0].repo, 1
		for repo != "" && n < len(batch) && batch[n].repo == repo {
			n++
		}
		q.add(group{repo, batch[:n]})
		batch = batch[n:]
	}
	return q
}

func (q *query) add(g group) {
	alias := "r" + strconv.Itoa(len(q.groups))
	q.groups[alias] = g
	if g.repo == "" {
		q.addField(alias, g.jobs[0].field)
		return
	}
	owner, name, _ := strings.Cut(g.repo, "/")
	q.addField(alias, field{selection: "repository(owner: $a, name: $b) { " + repositoryFields, a: owner, b: name})
	for i, j := range g.jobs {
		if j.selection != "" {
			q.addField(fieldAlias(i), j.field)
		}
	}
	q.selections.WriteString("}\n")
}

func fieldAlias(index int) string { return "f" + strconv.Itoa(index) }

func (q *query) addField(alias string, f field) {
	selection := f.selection
	for _, argument := range []struct {
		name, graphType string
		value           json.RawMessage
	}{{"$a", "String!", quote(f.a)}, {"$b", "String!", quote(f.b)}, {"$n", "Int!", strconv.AppendInt(nil, int64(f.n), 10)}} {
		if strings.Contains(selection, argument.name) {
			name := "v" + strconv.Itoa(len(q.variables))
			q.variables[name] = argument.value
			q.declarations = append(q.declarations, "$"+name+": "+argument.graphType)
			selection = strings.ReplaceAll(selection, argument.name, "$"+name)
		}
	}
	fmt.Fprintf(&q.selections, "%s: %s\n", alias, selection)
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // Every string can be encoded.
	return quoted
}

func (q *query) body() []byte {
	body, _ := json.Marshal(struct { //nolint:errchkjson // It holds only strings and what quote made.
		Query     string                     `json:"query"`
		Variables map[string]json.RawMessage `json:"variables"`
	}{"query(" + strings.Join(q.declarations, ", ") + ") {\n" + q.selections.String() + "}", q.variables})
	return body
}

// distribute hands each job its part of a repository, and returns the facts or nil.
func (g group) distribute(repository json.RawMessage) *repositoryFacts {
	var facts repositoryFacts
	var fields map[string]json.RawMessage
	if json.Unmarshal(repository, &facts) != nil || json.Unmarshal(repository, &fields) != nil || facts.NameWithOwner == "" {
		return nil
	}
	for i, j := range g.jobs {
		j.answer = fields[fieldAlias(i)]
	}
	return &facts
}

type graphReply struct {
	Data   map[string]json.RawMessage
	Errors []graphError
}

type graphError struct {
	Type, Message string
	Path          []json.RawMessage
}

func (r *graphReply) hitResourceLimit() bool {
	return slices.ContainsFunc(r.Errors, func(e graphError) bool { return e.Type == "RESOURCE_LIMITS_EXCEEDED" })
}

// forbids reports whether the token was denied a whole repository, as SAML and IP allow lists do.
func (r *graphReply) forbids(alias string) bool {
	return slices.ContainsFunc(r.Errors, func(e graphError) bool {
		return e.Type == "FORBIDDEN" && len(e.Path) == 1 && string(e.Path[0]) == strconv.Quote(alias)
	})
}

// isGraphRateLimit reports whether a reply with status 200 is a refusal after all.
func isGraphRateLimit(body []byte) bool {
	const longestRefusal = 4 << 10
	var reply graphReply
	return len(body) < longestRefusal && json.Unmarshal(body, &reply) == nil && slices.ContainsFunc(reply.Errors, func(e graphError) bool {
		return strings.HasPrefix(e.Type, "RATE_LIMIT") || reply.Data == nil && strings.Contains(e.Message, "rate limit")
	})
}
