package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file stands in for the anchors of reStructuredText and AsciiDoc, which extract does not read.

var (
	underline     = lazyregexp.New(`^(?:={3,}|-{3,}|~{3,}|\^{3,}|"{3,}|'{3,}|\+{3,}|\*{3,}|#{3,})$`)
	adocTitle     = lazyregexp.New(`^[=#]{1,6} `)
	simpleBorder  = lazyregexp.New(`^\s*=+(?: +=+)+$`)
	rstNamedLink  = lazyregexp.New("`([^`<]+?)\\s+<[^<>`]+>`_(?:[^_]|$)")
	rstReference  = lazyregexp.New("`([^`<]+)`_|([\\w.+:-]*\\w)_\\b")
	rstWhiteSpace = lazyregexp.New(`\s+`)
)

// layoutOf describes what no repair may change: titles, the columns of tables, and the names that references use.
func layoutOf(content []byte, format extract.Format) (facts []string) {
	if format != extract.FormatRST && format != extract.FormatAsciiDoc {
		return nil
	}
	lines := strings.Split(string(content), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t\r")
	}
	for i, line := range lines {
		isUnderlined := i+1 < len(lines) && underline().MatchString(lines[i+1])
		isMarkedTitle := format == extract.FormatAsciiDoc && adocTitle().MatchString(line)
		if isUnderlined || isMarkedTitle {
			facts = append(facts, line)
		}
	}
	if format == extract.FormatRST {
		facts = slices.Concat(facts, rstColumns(lines), rstNamesInUse(string(content)))
	}
	return facts
}

// rstColumns says for each row of a table where its cells stand.
func rstColumns(lines []string) (rows []string) {
	var border string // of the simple table that the line is in
	for i, line := range lines {
		switch row := strings.TrimSpace(line); {
		case simpleBorder().MatchString(line):
			border = line
			if i+1 == len(lines) || lines[i+1] == "" {
				border = ""
			}
		case strings.HasPrefix(row, "|") && strings.HasSuffix(row, "|"):
			rows = append(rows, positionsOf(line, func(r, _ rune) bool { return r == '|' }, len(line)))
		case border != "":
			// Only the last column may grow.
			startsWord := func(r, previous rune) bool { return r != ' ' && previous == ' ' }
			rows = append(rows, positionsOf(line, startsWord, strings.LastIndexByte(border, ' ')+1))
		}
	}
	return rows
}

// positionsOf lists the columns up to last at which a line's character passes the test.
func positionsOf(line string, test func(r, previous rune) bool, last int) string {
	var positions []int
	previous := ' '
	for column, r := range []rune(line) {
		if column <= last && test(r, previous) {
			positions = append(positions, column)
		}
		previous = r
	}
	return fmt.Sprint(positions)
}

// rstNamesInUse returns the labels of links that a reference elsewhere in the text uses as a target's name.
func rstNamesInUse(text string) (names []string) {
	normal := func(name string) string { return strings.ToLower(rstWhiteSpace().ReplaceAllString(name, " ")) }
	used := map[string]bool{}
	for _, match := range rstReference().FindAllStringSubmatch(text, -1) {
		used[normal(match[1]+match[2])] = true
	}
	for _, match := range rstNamedLink().FindAllStringSubmatch(text, -1) {
		if name := normal(match[1]); used[name] {
			names = append(names, name)
		}
	}
	return names
}
