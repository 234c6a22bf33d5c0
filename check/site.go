package check

import (
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// flawVerdicts are for the links that have no usable address, unless a site supplies one.
var flawVerdicts = map[extract.Flaw]verdict.Verdict{
	extract.UndefinedLabel: verdict.For(verdict.UndefinedLabel, "nothing defines the label, so readers see the brackets"),
	extract.EmptyAddress:   verdict.For(verdict.EmptyAddress, "there is nothing between the parentheses"),
	extract.Undecodable: verdict.For(verdict.Truncated,
		"the address touches a byte that is not UTF-8, so the file has another encoding, such as Windows-1252: save it as UTF-8"),
}
