package check

import (
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// flawVerdicts are for the Markdown links that have no address, unless a site supplies one.
var flawVerdicts = map[extract.Flaw]verdict.Verdict{
	extract.UndefinedLabel: verdict.For(verdict.UndefinedLabel, "nothing defines the label, so readers see the brackets"),
	extract.EmptyAddress:   verdict.For(verdict.EmptyAddress, "there is nothing between the parentheses"),
}
