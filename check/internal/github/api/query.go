package api

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const repositoryFields = "nameWithOwner isPrivate isArchived archivedAt pushedAt isDisabled isLocked"

// An argument is a value in JSON, and its type in GraphQL.
type argument struct{ graphType, value string }

// A query is a batch of questions, written out with a variable for each distinct argument.
type query struct {
	Text      string                     `json:"query"`
	Variables map[string]json.RawMessage `json:"variables"`

	names        map[argument]string
	declarations []string
}

func aliasOf(job int) string { return "q" + strconv.Itoa(job) }

// bodyOf returns the request for a batch. A fragment holds what is asked of a repository, as that is
// often the same for many, which leaves the server less to parse and validate.
func bodyOf(batch []*job) []byte {
	q := query{Variables: map[string]json.RawMessage{}, names: map[argument]string{}}
	var operation, fragments strings.Builder
	fragmentOf := map[string]string{}
	for i, j := range batch {
		field := q.bind(j.Field)
		if owner, name, isInRepository := strings.Cut(j.repo, "/"); isInRepository {
			if field != "" {
				field = answerAlias + ": " + field
			}
			if fragmentOf[field] == "" {
				fragmentOf[field] = "F" + strconv.Itoa(i)
				fmt.Fprintf(&fragments, "fragment F%d on Repository { %s %s }\n", i, repositoryFields, field)
			}
			field = q.bind(Field{Selection: "repository(owner: $a, name: $b) { ..." + fragmentOf[field] + " }", A: owner, B: name})
		}
		fmt.Fprintf(&operation, "%s: %s\n", aliasOf(i), field)
	}
	q.Text = fmt.Sprintf("query(%s) {\n%s}\n%s", strings.Join(q.declarations, ", "), &operation, &fragments)
	body, _ := json.Marshal(q) //nolint:errchkjson // It holds only strings, numbers and what quote made.
	return body
}

// bind returns a field's selection, with variables for its arguments.
func (q *query) bind(f Field) string {
	replace := func(placeholder string, a argument) {
		if !strings.Contains(f.Selection, placeholder) {
			return
		}
		if q.names[a] == "" {
			name := "v" + strconv.Itoa(len(q.names))
			q.names[a] = name
			q.Variables[name] = json.RawMessage(a.value)
			q.declarations = append(q.declarations, "$"+name+": "+a.graphType)
		}
		f.Selection = strings.ReplaceAll(f.Selection, placeholder, "$"+q.names[a])
	}
	replace("$a", argument{"String!", quote(f.A)})
	replace("$b", argument{"String!", quote(f.B)})
	replace("$n", argument{"Int!", strconv.Itoa(int(f.N))})
	replace("$t", argument{"GitTimestamp!", quote(f.T.UTC().Format(time.RFC3339))})
	return f.Selection
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // Every string can be encoded.
	return string(quoted)
}
