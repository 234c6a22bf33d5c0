// Package siteconfig reads a site's settings and its pages' front matter, whether
// they are written in YAML, TOML, JSON or JavaScript. It never runs them.
// It also reads the redirects that a site's host is configured with.
package siteconfig

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A Value is a piece of text, a list or a table. Its methods accept nil, which
// stands for a setting that is absent or that only running the config would give.
type Value struct {
	text  string
	items []*Value
	keys  []string
	// fields are by key in lower case, since Hugo takes a key in any case.
	fields map[string]*Value
}

// Get follows a path of keys through tables.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if v == nil {
			return nil
		}
		v = v.fields[strings.ToLower(key)]
	}
	return v
}

// Text returns a string, number, date or boolean as it is written, and "" for anything else.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Or returns the text, or fallback if there is none.
func (v *Value) Or(fallback string) string { return cmp.Or(v.Text(), fallback) }

// IsTrue reports whether the setting is switched on.
func (v *Value) IsTrue() bool { return strings.EqualFold(v.Text(), "true") }

// IsFalse reports whether the setting is switched off, which an absent one is not.
func (v *Value) IsFalse() bool { return strings.EqualFold(v.Text(), "false") }

// Items returns the items of a list.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Texts returns the texts in a list. A single text counts as a list of one.
func (v *Value) Texts() (texts []string) {
	for _, item := range slices.Concat([]*Value{v}, v.Items()) {
		if item.Text() != "" {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// Fields yields a table's keys and values in order.
func (v *Value) Fields() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for i := 0; v != nil && i < len(v.keys); i++ {
			if !yield(v.keys[i], v.Get(v.keys[i])) {
				return
			}
		}
	}
}

// Named reads a list of plugins or collections as a table of their options. The
// list may hold names and tables, or be a table already.
func (v *Value) Named() *Value {
	named := new(Value)
	for _, item := range slices.Concat([]*Value{v}, v.Items()) {
		if item.Text() != "" {
			named.Set(item.text, nil)
		}
		for name, options := range item.Fields() {
			named.Set(name, options)
		}
	}
	return named
}

// Set gives a key its value. Even with a nil value, the key is then present.
func (v *Value) Set(key string, value *Value) {
	if v.fields == nil {
		v.fields = map[string]*Value{}
	}
	if value == nil {
		value = new(Value)
	}
	if v.Get(key) == nil {
		v.keys = append(v.keys, key)
	}
	v.fields[strings.ToLower(key)] = value
}

// Inherit gives a table the fields of another that it lacks.
func (v *Value) Inherit(base *Value) {
	for key, value := range base.Fields() {
		if v.Get(key) == nil {
			v.Set(key, value)
		}
	}
}
