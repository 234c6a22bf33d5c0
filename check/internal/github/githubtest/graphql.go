package githubtest

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/linkvet/linkvet/check/internal/checktest"
)

// A value is a JSON literal, a list, or an object with fields. The zero value is null.
type value struct {
	literal  string
	items    []value
	typeName string
	fields   map[string]resolver
}

type resolver func(arguments map[string]string) value

func fixed(v value) resolver { return func(map[string]string) value { return v } }

func literal[T string | bool | int | int64](v T) resolver {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return fixed(value{literal: string(encoded)})
}

// An execution answers one query.
type execution struct {
	GitHub
	variables map[string]json.RawMessage
	alias     string // of the root field in hand
	errors    []string
}

// ServeGraphQL answers a query.
func (g GitHub) ServeGraphQL(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Query     string
		Variables map[string]json.RawMessage
	}
	if tokenOf(r) != Token || json.NewDecoder(r.Body).Decode(&body) != nil {
		checktest.Reply(http.StatusUnauthorized, "")(w, r)
		return
	}
	query, err := parser.ParseQuery(&ast.Source{Input: body.Query})
	if err != nil {
		panic(err)
	}
	for _, variable := range body.Variables {
		if n, err := strconv.ParseFloat(string(variable), 64); err == nil && n > math.MaxInt32 {
			JSON(`{"errors": [{"message": "not an Int"}]}`)(w, r)
			return
		}
	}
	e := &execution{GitHub: g, variables: body.Variables}
	data := e.render(value{typeName: "Query", fields: map[string]resolver{"repository": e.repository, "repositoryOwner": e.owner}}, query.Operations[0].SelectionSet)
	checktest.Reply(http.StatusOK, `{"data": `+data+`, "errors": [`+strings.Join(e.errors, ",")+`]}`)(w, r)
}

func (e *execution) render(v value, selections ast.SelectionSet) string {
	switch {
	case v.literal != "":
		return v.literal
	case v.fields != nil:
		return "{" + strings.Join(e.members(v, selections), ",") + "}"
	case v.items != nil:
		var items []string
		for _, item := range v.items {
			items = append(items, e.render(item, selections))
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	return "null"
}

func (e *execution) members(object value, selections ast.SelectionSet) (members []string) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			if s.TypeCondition == object.typeName {
				members = append(members, e.members(object, s.SelectionSet)...)
			}
		case *ast.Field:
			if object.typeName == "Query" {
				e.alias = s.Alias
			}
			resolve, ok := object.fields[s.Name]
			if !ok {
				panic(object.typeName + " has no field " + s.Name)
			}
			members = append(members, strconv.Quote(s.Alias)+":"+e.render(resolve(e.arguments(s)), s.SelectionSet))
		}
	}
	return members
}

func (e *execution) arguments(field *ast.Field) map[string]string {
	arguments := map[string]string{}
	for _, argument := range field.Arguments {
		text := argument.Value.Raw
		if argument.Value.Kind == ast.StringValue {
			panic("text in the query itself: " + text)
		}
		if variable := e.variables[text]; argument.Value.Kind == ast.Variable && json.Unmarshal(variable, &text) != nil {
			text = string(variable)
		}
		arguments[argument.Name] = text
	}
	return arguments
}

func (e *execution) fail(errorType string) value {
	if !e.Contrary || errorType != "NOT_FOUND" {
		e.errors = append(e.errors, fmt.Sprintf(`{"type": %q, "path": [%q]}`, errorType, e.alias))
	}
	return value{}
}

func (e *execution) owner(arguments map[string]string) value {
	if arguments["login"] != "acme" {
		return value{}
	}
	return value{fields: map[string]resolver{"login": literal("acme")}}
}

func (e *execution) repository(arguments map[string]string) value {
	repo, ok := findRepo(arguments["owner"]+"/"+arguments["name"], true)
	switch {
	case arguments["owner"] == "walled":
		return e.fail("FORBIDDEN")
	case !ok || repo.blocked && !e.Contrary:
		return e.fail("NOT_FOUND")
	}
	archivedAt := fixed(value{})
	if repo.archivedAt != "" {
		archivedAt = literal(repo.archivedAt)
	}
	return value{typeName: "Repository", fields: map[string]resolver{
		"nameWithOwner": literal(repo.name), "isPrivate": literal(repo.private), "isArchived": literal(repo.banner != ""),
		"archivedAt": archivedAt, "isDisabled": literal(repo.blocked), "isLocked": literal(false),
		"object":             func(a map[string]string) value { return e.object(a["expression"]) },
		"issueOrPullRequest": func(a map[string]string) value { return threadValue(repo, a["number"], "issues", "pull") },
		"discussion":         func(a map[string]string) value { return threadValue(repo, a["number"], "discussions") },
		"ref": func(a map[string]string) value {
			// Every tag is at the old commit, and every branch at the new one.
			name := a["qualifiedName"]
			exists := fakeRefs[strings.TrimPrefix(name, "refs/tags/")] == OldSHA || fakeRefs[strings.TrimPrefix(name, "refs/heads/")] == HeadSHA
			return valueIf(exists, map[string]resolver{"name": literal(name)})
		},
		"release": func(a map[string]string) value {
			return valueIf(a["tagName"] == "v1.0", map[string]resolver{"releaseAssets": func(a map[string]string) value {
				assets := []value{}
				if a["name"] == "tool.zip" {
					assets = append(assets, value{fields: map[string]resolver{"name": literal("tool.zip")}})
				}
				return connection(assets)(a)
			}})
		},
	}}
}

func valueIf(exists bool, fields map[string]resolver) value {
	if !exists {
		return value{}
	}
	return value{fields: fields}
}

func (e *execution) object(expression string) value {
	revision, path, isBlob := strings.Cut(expression, ":")
	sha, ok := findCommit(revision)
	if isShort := sha != revision && strings.HasPrefix(sha, revision); !ok || e.Contrary && (isShort || strings.Contains(revision, "/")) {
		return value{}
	}
	if text, isFile, _ := findFile(sha, path); isBlob && isFile {
		return value{typeName: "Blob", fields: map[string]resolver{"text": literal(text[:min(len(text), textLimit)])}}
	} else if isBlob {
		return value{}
	}
	commit := value{typeName: "Commit", fields: map[string]resolver{
		"oid": literal(sha), "messageHeadline": literal("First commit"),
		"file": func(a map[string]string) value { return e.treeEntry(sha, a["path"]) },
	}}
	if revision == "v1.0" && e.Contrary {
		return value{typeName: "Tag", fields: map[string]resolver{"target": fixed(commit)}}
	}
	return commit
}

func (e *execution) treeEntry(sha, path string) value {
	text, isFile, isFolder := findFile(sha, path)
	count := len(slices.Collect(strings.Lines(text)))
	if e.Contrary {
		count = strings.Count(text[:min(len(text), textLimit)], "\n")
	}
	entryType := "tree"
	if isFile {
		entryType = "blob"
	}
	return valueIf(isFile || isFolder, map[string]resolver{"type": literal(entryType), "lineCount": literal(count)})
}

func threadValue(repo fakeRepo, number string, views ...string) value {
	thread := fakeThreads[number]
	if !slices.Contains(views, thread.view) {
		return value{}
	}
	return value{
		typeName: map[string]string{"issues": "Issue", "pull": "PullRequest", "discussions": "Discussion"}[thread.view],
		fields: map[string]resolver{
			"title": literal(thread.title), "state": literal(strings.ToUpper(thread.state)), "closed": literal(thread.state != "open"),
			"url":      literal("https://github.com/" + repo.name + "/" + thread.view + "/" + number),
			"comments": comments(thread.comments...), "reviews": comments(reviewID),
			"reviewThreads": connection([]value{{fields: map[string]resolver{"comments": comments(reviewCommentID)}}}),
		},
	}
}

func comments(ids ...int64) resolver {
	nodes := []value{}
	for _, id := range ids {
		nodes = append(nodes, value{fields: map[string]resolver{
			"fullDatabaseId": literal(strconv.FormatInt(id, 10)), "databaseId": literal(id),
			"replies": func(a map[string]string) value { return comments(replyID)(a) },
		}})
	}
	return connection(nodes)
}

func connection(nodes []value) resolver {
	return func(arguments map[string]string) value {
		start, _ := strconv.Atoi(arguments["after"])
		count, _ := strconv.Atoi(arguments["first"])
		end := min(start+count, len(nodes))
		return value{fields: map[string]resolver{
			"nodes":    fixed(value{items: nodes[start:end]}),
			"pageInfo": fixed(value{fields: map[string]resolver{"hasNextPage": literal(end < len(nodes)), "endCursor": literal(strconv.Itoa(end))}}),
		}}
	}
}
