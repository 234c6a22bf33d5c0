package siteconfig

import (
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Script is what can be known of a config in JavaScript or TypeScript without
// running it: the literals in it, and the constants that stand for them.
type Script struct {
	// Groups has every table, list and list of arguments, in the order in which
	// they open. The first is the file itself, whose fields are its constants.
	Groups []*Value
	// outermost has each key's least nested value.
	outermost map[string]nested
}

type nested struct {
	value *Value
	depth int
}

// Find returns the least nested value that has the key, wherever it is.
func (s *Script) Find(key string) *Value { return s.outermost[key].value }

var scriptToken = lazyregexp.New(`(?s)//[^\n]*|/\*.*?(?:\*/|\z)|'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?|` +
	"`(?:[^`\\\\]|\\\\.)*`?" + `|[\w$]+|\\.|[=!]==?|=>|\S`)

// ParseScript reads any text, and passes over what it does not understand.
func ParseScript(source []byte) *Script {
	p := scriptParser{Script: Script{outermost: map[string]nested{}}}
	for _, token := range scriptToken().FindAllString(string(source), -1) {
		if !strings.HasPrefix(token, "//") && !strings.HasPrefix(token, "/*") {
			p.tokens = append(p.tokens, token)
		}
	}
	p.group(0)
	return &p.Script
}

type scriptParser struct {
	Script
	tokens []string
}

func (p *scriptParser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

func (p *scriptParser) next() string {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func isOneOf(token, marks string) bool { return len(token) == 1 && strings.Contains(marks, token) }

// group reads up to and including a closing bracket.
func (p *scriptParser) group(depth int) *Value {
	group := new(Value)
	p.Groups = append(p.Groups, group)
	for p.peek(0) != "" {
		switch token := p.peek(0); {
		case isOneOf(token, ")]}"):
			p.next()
			if depth > 0 {
				return group
			}
		case isOneOf(p.peek(1), ":=") && !isOneOf(token, "([{"):
			p.tokens = p.tokens[2:]
			p.set(group, strings.Trim(token, `"'`), p.value(depth), depth)
		default:
			if item := p.value(depth); item != nil {
				group.items = append(group.items, item)
				if item == p.Groups[0].Get(token) { // The shorthand { locales }.
					p.set(group, token, item, depth)
				}
			}
		}
	}
	return group
}

func (p *scriptParser) set(group *Value, key string, value *Value, depth int) {
	group.Set(key, value)
	if known, ok := p.outermost[key]; !ok || depth < known.depth {
		p.outermost[key] = nested{group.Get(key), depth}
	}
}

// value reads one token or one group. It returns nil unless that is a literal.
func (p *scriptParser) value(depth int) *Value {
	if p.peek(0) == "" || isOneOf(p.peek(0), ")]}") {
		return nil
	}
	token := p.next()
	switch {
	case isOneOf(token, "([{") && depth < maxDepth:
		group := p.group(depth + 1)
		if token == "(" && len(group.items) == 1 {
			return group.items[0]
		}
		return group
	case isOneOf(p.peek(0), "+?.|&"):
		return p.fallback(depth)
	case strings.ContainsAny(token[:1], "'\"`") && !strings.Contains(token, "${"):
		return &Value{text: strings.Trim(token, token[:1])}
	case token == "true" || token == "false":
		return &Value{text: token}
	}
	return p.Groups[0].Get(token)
}

// fallback reads the rest of an expression such as `process.env.DOCS || "docs"`, and returns its last part.
func (p *scriptParser) fallback(depth int) *Value {
	for p.peek(0) == "." {
		p.next()
		p.next()
	}
	operator := p.peek(0) + p.peek(1)
	isFallback := operator == "||" || operator == "??"
	if !isFallback || depth >= maxDepth {
		return nil
	}
	p.next()
	p.next()
	return p.value(depth + 1)
}
