package extract_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/ghlink"
)

func TestNewLink(t *testing.T) {
	for address, kind := range map[string]extract.Kind{
		"https://a.org/x": extract.KindWeb, "https://github.com/o/r/pull/1": extract.KindIssue,
		"docs/a.md": extract.KindLocal,
	} {
		extracttest.Equal(t, extract.NewLink(address),
			extract.Link{Text: address, URL: address, Kind: kind, GitHub: ghlink.Of(address)})
	}
}

func TestContextIsTheDecodedLine(t *testing.T) {
	for name, source := range map[string]string{
		"a.txt":   "Above\r\n  Read \"https://a.org/x\" first.\r\nBelow",
		"a.jsonl": `{"id": 1, "body": "Above\nRead \"https:\/\/a.org\/x\" first.\nBelow"}`,
		"a.csv":   "1,\"Above\nRead \"\"https://a.org/x\"\" first.\",2",
	} {
		extracttest.Equal(t, extracttest.Read(t, name, source, extract.Options{Describe: true})[0].Context,
			`Read "https://a.org/x" first.`)
		extracttest.Equal(t, extracttest.Read(t, name, source, extract.Options{})[0].Context, "")
	}
}
