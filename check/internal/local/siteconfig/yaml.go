package siteconfig

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxMerged bounds the keys that "<<" copies, which can be the square of the file's size.
const maxMerged = 100_000

var errTooManyMerges = errors.New("it merges too many keys")

// parseYAML goes by the syntax tree, which expands no aliases and has no trouble with tags such as !ENV.
func parseYAML(source []byte) (*Value, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(source, &document); err != nil || len(document.Content) == 0 {
		return new(Value), err
	}
	c := yamlConverter{anchors: map[*yaml.Node]*Value{}}
	v := c.value(document.Content[0])
	if c.merged > maxMerged {
		return new(Value), errTooManyMerges
	}
	return v, nil
}

type yamlConverter struct {
	// anchors have only the nodes that are done, so an alias within its own anchor is empty.
	anchors map[*yaml.Node]*Value
	merged  int
}

func (c *yamlConverter) value(node *yaml.Node) *Value {
	v := new(Value)
	switch {
	case node.Kind == yaml.AliasNode && c.anchors[node.Alias] != nil:
		return c.anchors[node.Alias]
	case node.ShortTag() == "!!null" || isGeneratorsTag(node.ShortTag()):
	case node.Kind == yaml.MappingNode:
		c.addFields(v, node.Content)
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			v.items = append(v.items, c.value(item))
		}
	case node.Kind == yaml.ScalarNode:
		v.text = node.Value
	}
	if node.Anchor != "" {
		c.anchors[node] = v
	}
	return v
}

// isGeneratorsTag reports whether only the generator can compute a value with that tag.
func isGeneratorsTag(tag string) bool {
	isLocal := tag != "" && !strings.HasPrefix(tag, "!!")
	return isLocal || strings.HasPrefix(tag, "!!python/")
}

// addFields lets a table's own keys win over those that it merges in.
func (c *yamlConverter) addFields(table *Value, pairs []*yaml.Node) {
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		value := c.value(pairs[1])
		if pairs[0].ShortTag() != "!!merge" {
			table.Set(c.value(pairs[0]).text, value)
			continue
		}
		for _, base := range append([]*Value{value}, value.items...) {
			c.merged += len(base.keys)
			if c.merged <= maxMerged {
				table.Inherit(base)
			}
		}
	}
}
