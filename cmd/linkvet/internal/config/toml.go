package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A tomlFile is a config file, with the places of its keys for error messages.
type tomlFile struct {
	name string
	text []byte
	keys []tomlKey // in order, up to any syntax error
}

// anyTOML takes any well-formed document, so decoding into it finds only errors of syntax.
type anyTOML map[string]any

type tomlKey struct {
	name      string // dotted, from the top
	line      int
	lineStart int
}

func parseTOML(name string, text []byte) *tomlFile {
	file := &tomlFile{name: name, text: text}
	var parser unstable.Parser
	var table []string
	line, counted := 1, 0
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		var parts []string
		start := 0
		for part := expression.Key(); part.Next(); {
			parts = append(parts, string(part.Node().Data))
			start = bytes.LastIndexByte(text[:part.Node().Raw.Offset], '\n') + 1
		}
		line += bytes.Count(text[counted:start], []byte("\n"))
		counted = start
		if expression.Kind == unstable.KeyValue {
			parts = slices.Concat(table, parts)
		} else {
			table = parts
		}
		file.keys = append(file.keys, tomlKey{strings.Join(parts, "."), line, start})
	}
	return file
}

// places gives "name:line" for each key.
func (f *tomlFile) places() map[string]string {
	places := map[string]string{}
	for _, key := range f.keys {
		places[key.name] = fmt.Sprintf("%s:%d", f.name, key.line)
	}
	return places
}

func (f *tomlFile) decode(into *Settings) error {
	err := toml.NewDecoder(bytes.NewReader(f.text)).DisallowUnknownFields().Decode(into)
	if err == nil {
		return nil
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return f.unknownKeys(unknown)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(f.text, new(anyTOML))); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s:%d: %s%s", f.name, line, f.keyOnLine(line), strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	key := f.firstBadKey()
	return fmt.Errorf("%s:%d: %s: %s", f.name, key.line, key.name, withoutGoTypes(err))
}

var assignment = lazyregexp.New(`^\s*([\w.-]+)\s*=`)

// keyOnLine returns "key: " for a line that the parser could not read, if it starts with one.
func (f *tomlFile) keyOnLine(line int) string {
	lines := strings.Split(string(f.text), "\n")
	if match := assignment().FindStringSubmatch(lines[min(line, len(lines))-1]); match != nil {
		return match[1] + ": "
	}
	return ""
}

// firstBadKey finds the shortest start of the file that fails, since the decoder gives only some errors a place.
func (f *tomlFile) firstBadKey() tomlKey {
	return f.keys[sort.Search(len(f.keys)-1, func(i int) bool {
		return toml.Unmarshal(f.text[:f.keys[i+1].lineStart], new(Settings)) != nil
	})]
}

func (f *tomlFile) unknownKeys(unknown *toml.StrictMissingError) error {
	var errs []error
	for _, e := range unknown.Errors {
		line, _ := e.Position()
		key := strings.Join(e.Key(), ".")
		problem := fmt.Sprintf("unknown key %q: the keys are the names of flags, such as fail-on", key)
		switch {
		case flagOnly[key]:
			problem = "a config file cannot set " + key + ", as it comes with the pull request: use the flag"
		case strings.HasPrefix(key, "hosts."):
			problem = fmt.Sprintf(`unknown key %q: a table such as [hosts."go.dev"] takes concurrency, interval and accept`, key)
		}
		errs = append(errs, fmt.Errorf("%s:%d: %s", f.name, line, problem))
	}
	return errors.Join(errs...)
}

// flagOnly lists the settings that would let a pull request reach, or speak for the user to, hosts of its choice.
var flagOnly = map[string]bool{
	"allow-private": true, "header": true, "user-agent": true, "ignore-robots": true, "search": true,
}

var wrongType = lazyregexp.New(`^cannot decode TOML (.+?) into .*?(\S+)$`)

var valuesOfType = map[string]string{
	"bool": "true or false, without quotes", "int": "a whole number, without quotes", "string": "a text in quotes",
}

func withoutGoTypes(err error) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	match := wrongType().FindStringSubmatch(message)
	switch {
	case match == nil:
		return message
	case strings.HasPrefix(match[2], "[]"):
		return "it takes a list: put the value in [ ]"
	}
	return "it takes " + cmp.Or(valuesOfType[match[2]], "no "+match[1])
}
