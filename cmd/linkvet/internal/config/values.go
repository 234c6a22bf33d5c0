package config

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

// The TOML decoder would set a bare string type without asking its UnmarshalText.
type (
	outputFormat struct{ report.Format }
	inputFormat  struct{ extract.Format }
	grouping     struct{ report.Grouping }
)

// A column is one name in --columns: a column, a field that is kept, or "all". It is validated with the other settings.
type column struct{ name report.Column }

const allColumns report.Column = "all"

func (c *column) UnmarshalText(text []byte) error {
	c.name = report.Column(bytes.TrimSpace(text))
	return nil
}

// A failure is one name in --fail-on.
type failure struct{ report.Failure }

func (f *failure) UnmarshalText(text []byte) error {
	return f.Failure.UnmarshalText(bytes.TrimSpace(text))
}

// duration gives the config file the spelling that flags have, such as "15s".
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil {
		return fmt.Errorf("%q is not a duration such as 15s or 24h", text)
	}
	return nil
}

// A kindSet is one name in --kind: a kind, or an alias for some.
type kindSet struct{ kinds []extract.Kind }

func (k *kindSet) UnmarshalText(text []byte) error {
	switch kind := extract.Kind(bytes.TrimSpace(text)); {
	case kind == "github":
		k.kinds = slices.DeleteFunc(extract.Kinds(), func(kind extract.Kind) bool { return !kind.IsOnGitHub() })
	case slices.Contains(extract.Kinds(), kind):
		k.kinds = []extract.Kind{kind}
	default:
		return fmt.Errorf("unknown kind %q: use github or one of %v", text, extract.Kinds())
	}
	return nil
}

// fieldNames are those of a flag that may be repeated. The config file has one name, or a list.
type fieldNames []string

func (f *fieldNames) UnmarshalText(text []byte) error {
	if len(text) > 0 {
		*f = append(*f, string(text))
	}
	return nil
}
