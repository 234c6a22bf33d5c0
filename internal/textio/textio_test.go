package textio_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/textio"
)

func TestPageIsReadInItsDeclaredCharset(t *testing.T) {
	for _, c := range []struct{ body, contentType string }{
		{"caf\xe9", "text/html; charset=iso-8859-1"},
		{`<meta charset="windows-1252">caf` + "\xe9", "text/html"},
		{strings.Repeat(" ", 2000) + "café", "text/html"},
		{"\xff\xfec\x00a\x00f\x00\xe9\x00", "text/html; charset=utf-8"},
	} {
		if got := string(textio.Page([]byte(c.body), c.contentType)); !strings.HasSuffix(got, "café") {
			t.Errorf("%q as %s is %q", c.body, c.contentType, got)
		}
	}
}

func TestReadAtMost(t *testing.T) {
	if got, err := textio.ReadAtMost(strings.NewReader("abc"), 3); string(got) != "abc" || err != nil {
		t.Errorf("at the limit: %q, %v", got, err)
	}
	_, err := textio.ReadAtMost(strings.NewReader("abcd"), 3)
	if _, ok := errors.AsType[textio.TooLargeError](err); !ok {
		t.Errorf("past the limit, the error is %v", err)
	}
}

func TestHTMLFileIsDecodedOnlyIfItDeclaresALegacyCharset(t *testing.T) {
	for head, want := range map[string]string{
		"": "caf\xe9", `<meta charset="UTF-8">`: "caf\xe9", `<meta charset="iso-8859-1">`: "café",
	} {
		if got := string(textio.HTMLFile([]byte(head + "caf\xe9"))); got != head+want {
			t.Errorf("got %q, want %q", got, head+want)
		}
	}
}
