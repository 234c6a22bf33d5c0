package api

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A query is a batch of questions, written out.
type query struct {
	groups     []*group
	selections strings.Builder
	// arguments has each distinct value once, as GitHub's work grows with their number.
	arguments    map[argument]string
	declarations []string
}

// A group is the jobs that share one field of the query's root.
type group struct {
	alias, repo string
	jobs        []*job
}

// An argument is a value in JSON, and its type in GraphQL.
type argument struct{ graphType, value string }

func newQuery(batch []*job) *query {
	q := &query{arguments: map[argument]string{}}
	byRepo := map[string]*group{}
	for _, j := range batch {
		g := byRepo[j.repo]
		if g == nil || j.repo == "" {
			g = &group{alias: "r" + strconv.Itoa(len(q.groups)), repo: j.repo}
			byRepo[j.repo], q.groups = g, append(q.groups, g)
		}
		g.jobs = append(g.jobs, j)
	}
	for _, g := range q.groups {
		q.addGroup(g)
	}
	return q
}

func (q *query) addGroup(g *group) {
	if g.repo == "" {
		q.addField(g.alias, g.jobs[0].Field)
		return
	}
	owner, name, _ := strings.Cut(g.repo, "/")
	q.addField(g.alias, Field{Selection: "repository(owner: $a, name: $b) { " + repositoryFields, A: owner, B: name})
	for i, j := range g.jobs {
		if j.Selection != "" {
			q.addField(fieldAlias(i), j.Field)
		}
	}
	q.selections.WriteString("}\n")
}

func fieldAlias(index int) string { return "f" + strconv.Itoa(index) }

func (q *query) addField(alias string, f Field) {
	selection := f.Selection
	bind := func(placeholder, graphType string, value func() string) {
		if strings.Contains(selection, placeholder) {
			selection = strings.ReplaceAll(selection, placeholder, "$"+q.variableFor(argument{graphType, value()}))
		}
	}
	bind("$a", "String!", func() string { return quote(f.A) })
	bind("$b", "String!", func() string { return quote(f.B) })
	bind("$n", "Int!", func() string { return strconv.Itoa(int(f.N)) })
	bind("$t", "GitTimestamp!", func() string { return quote(f.T.UTC().Format(time.RFC3339)) })
	fmt.Fprintf(&q.selections, "%s: %s\n", alias, selection)
}

func (q *query) variableFor(a argument) string {
	name, declared := q.arguments[a]
	if !declared {
		name = "v" + strconv.Itoa(len(q.arguments))
		q.arguments[a], q.declarations = name, append(q.declarations, "$"+name+": "+a.graphType)
	}
	return name
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // Every string can be encoded.
	return string(quoted)
}

func (q *query) body() []byte {
	variables := make(map[string]json.RawMessage, len(q.arguments))
	for a, name := range q.arguments {
		variables[name] = json.RawMessage(a.value)
	}
	body, _ := json.Marshal(struct { //nolint:errchkjson // It holds only strings, numbers and what quote made.
		Query     string                     `json:"query"`
		Variables map[string]json.RawMessage `json:"variables"`
	}{"query(" + strings.Join(q.declarations, ", ") + ") {\n" + q.selections.String() + "}", variables})
	return body
}
