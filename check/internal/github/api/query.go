package api

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A query is a batch of questions, written out.
type query struct {
	groups []*group
	// uses counts the repositories of which each field is asked.
	uses map[string]int
	// arguments names one variable for each distinct value.
	arguments    map[argument]string
	declarations []string
}

// A group is the jobs that share one field of the query's root.
type group struct {
	alias, repo string
	jobs        []*job
	// root is that field, and fields are what is asked of it if it is a repository.
	root   string
	fields []string
}

// An argument is a value in JSON, and its type in GraphQL.
type argument struct{ graphType, value string }

func newQuery(batch []*job) *query {
	q := &query{uses: map[string]int{}, arguments: map[argument]string{}}
	byRepo := map[string]*group{}
	for _, j := range batch {
		g := byRepo[j.repo]
		if g == nil || j.repo == "" {
			g = &group{alias: "r" + strconv.Itoa(len(q.groups)), repo: j.repo}
			byRepo[j.repo] = g
			q.groups = append(q.groups, g)
		}
		g.jobs = append(g.jobs, j)
	}
	for _, g := range q.groups {
		q.fillIn(g)
	}
	return q
}

// fillIn writes out a group's fields, with variables for their arguments.
func (q *query) fillIn(g *group) {
	if g.repo == "" {
		g.root = q.field(g.alias, g.jobs[0].Field)
		return
	}
	owner, name, _ := strings.Cut(g.repo, "/")
	g.root = q.field(g.alias, Field{Selection: "repository(owner: $a, name: $b)", A: owner, B: name})
	g.fields = []string{repositoryFields}
	for i, j := range g.jobs {
		if j.Selection != "" {
			g.fields = append(g.fields, q.field(fieldAlias(i), j.Field))
		}
	}
	for _, field := range g.fields {
		q.uses[field]++
	}
}

func fieldAlias(index int) string { return "f" + strconv.Itoa(index) }

func (q *query) field(alias string, f Field) string {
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
	return alias + ": " + selection
}

func (q *query) variableFor(a argument) string {
	name, declared := q.arguments[a]
	if !declared {
		name = "v" + strconv.Itoa(len(q.arguments))
		q.arguments[a] = name
		q.declarations = append(q.declarations, "$"+name+": "+a.graphType)
	}
	return name
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // Every string can be encoded.
	return string(quoted)
}

// text has a fragment for whatever is asked of several repositories, which leaves the server less
// to parse and validate.
func (q *query) text() string {
	var operation, fragments strings.Builder
	names := map[string]string{}
	for _, g := range q.groups {
		selections := slices.Clone(g.fields)
		for i, field := range g.fields {
			if q.uses[field] == 1 {
				continue
			}
			if names[field] == "" {
				names[field] = "F" + strconv.Itoa(len(names))
				fmt.Fprintf(&fragments, "fragment %s on Repository { %s }\n", names[field], field)
			}
			selections[i] = "..." + names[field]
		}
		operation.WriteString(g.root)
		if len(selections) > 0 {
			fmt.Fprintf(&operation, " { %s }", strings.Join(selections, " "))
		}
		operation.WriteByte('\n')
	}
	return fmt.Sprintf("query(%s) {\n%s}\n%s", strings.Join(q.declarations, ", "), &operation, &fragments)
}

func (q *query) body() []byte {
	variables := make(map[string]json.RawMessage, len(q.arguments))
	for a, name := range q.arguments {
		variables[name] = json.RawMessage(a.value)
	}
	body, _ := json.Marshal(struct { //nolint:errchkjson // It holds only strings, numbers and what quote made.
		Query     string                     `json:"query"`
		Variables map[string]json.RawMessage `json:"variables"`
	}{q.text(), variables})
	return body
}
