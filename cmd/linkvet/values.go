package main

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

// The TOML decoder would set a bare string type without asking its UnmarshalText.
type (
	outputFormat struct{ report.Format }
	inputFormat  struct{ extract.Format }
	status       struct{ verdict.Status }
)

type pattern struct{ *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile(string(text))
	return err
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
	switch kind := extract.Kind(text); {
	case kind == "github":
		k.kinds = slices.DeleteFunc(extract.Kinds(), func(kind extract.Kind) bool {
			return kind == extract.KindGist || kind == extract.KindWeb || kind == extract.KindLocal
		})
	case kind == "blog":
		k.kinds = []extract.Kind{extract.KindWeb}
	case slices.Contains(extract.Kinds(), kind):
		k.kinds = []extract.Kind{kind}
	default:
		return fmt.Errorf("unknown kind %q: use github, blog or one of %v", text, extract.Kinds())
	}
	return nil
}
