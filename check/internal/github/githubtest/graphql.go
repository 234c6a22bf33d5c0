package githubtest

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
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
	fragments ast.FragmentDefinitionList
	variables map[string]json.RawMessage
	path      []string // the quoted aliases that lead to the field in hand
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
	e := &execution{GitHub: g, fragments: query.Fragments, variables: body.Variables}
	data := e.render(value{
		typeName: "Query", fields: map[string]resolver{"repository": e.repository, "repositoryOwner": e.owner},
	}, query.Operations[0].SelectionSet)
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
		case *ast.FragmentSpread:
			members = append(members, e.members(object, e.fragments.ForName(s.Name).SelectionSet)...)
		case *ast.Field:
			resolve, ok := object.fields[s.Name]
			if !ok {
				panic(object.typeName + " has no field " + s.Name)
			}
			e.path = append(e.path, strconv.Quote(s.Alias))
			members = append(members, strconv.Quote(s.Alias)+":"+e.render(resolve(e.arguments(s)), s.SelectionSet))
			e.path = e.path[:len(e.path)-1]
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
		e.errors = append(e.errors, fmt.Sprintf(`{"type": %q, "path": [%s]}`, errorType, strings.Join(e.path, ",")))
	}
	return value{}
}
