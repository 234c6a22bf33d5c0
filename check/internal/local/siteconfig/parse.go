package siteconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// maxDepth is far past the nesting of any real config.
const maxDepth = 100

var errTooDeep = fmt.Errorf("it nests more than %d levels deep", maxDepth)

// Parse reads TOML or JSON if the file's name says so, and else YAML. It
// returns an empty table along with any error.
func Parse(name string, source []byte) (*Value, error) {
	if nestsTooDeep(source) {
		return new(Value), errTooDeep
	}
	var table map[string]any
	switch path.Ext(name) {
	case ".toml":
		err := toml.Unmarshal(source, &table)
		return fromDecoded(table), err
	case ".json":
		err := json.NewDecoder(bytes.NewReader(source)).Decode(&table)
		return fromDecoded(table), err
	}
	return parseYAML(source)
}

var nestedLists = lazyregexp.New(fmt.Sprintf(`(?:[-?] +){%d}`, maxDepth))

// nestsTooDeep guards the parsers, whose time and memory grow with the square of the depth.
func nestsTooDeep(source []byte) bool {
	depth := 0
	for _, c := range source {
		switch c {
		case '[', '{':
			depth++
			if depth > maxDepth {
				return true
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return nestedLists().Match(source)
}

// fromDecoded converts what the TOML and JSON libraries give.
func fromDecoded(decoded any) *Value {
	v := new(Value)
	switch decoded := decoded.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			v.Set(key, fromDecoded(decoded[key]))
		}
	case []any:
		for _, item := range decoded {
			v.items = append(v.items, fromDecoded(item))
		}
	default:
		v.text = fmt.Sprint(decoded)
	}
	return v
}

// Read returns the settings in a file, and none if that is absent or cannot be read.
func Read(files *tree.Tree, name string) *Value {
	text, _ := files.ReadText(name, tree.MaxConfigBytes)
	settings, _ := Parse(name, text)
	return settings
}

// FrontMatterOf is [FrontMatter] for a file.
func FrontMatterOf(files *tree.Tree, name string) *Value {
	return FrontMatter(files.Head(name, tree.MaxHeadBytes))
}

// FrontMatter returns the settings at the top of a page, or nil if it has none.
// Settings that cannot be parsed count as empty.
func FrontMatter(page []byte) (settings *Value) {
	if front := document.FrontMatterOf(page); front.Ending != "" {
		settings, _ = Parse(front.Ending, front.Settings)
	} else if opensJSON().Match(page) {
		settings, _ = Parse(".json", page)
	}
	return settings
}

// opensJSON matches the start of Hugo's front matter in JSON.
var opensJSON = lazyregexp.New(`\A\{(?:"|[ \t\r]*\n)`)
