package stored_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/stored"
)

const (
	summary = "2 links in 1 file: 1 broken, 0 suspect, 0 archived, 0 unverified, 0 moved, 1 ok, 0 skipped\n"
	broken  = "a.md:1:2: broken https://a.org/x\n    HTTP 404 at https://a.org/y [not-found]\n"
)

func TestRoleOf(t *testing.T) {
	for want, files := range map[stored.Role]map[string]string{
		stored.ReportRole: {
			"JSON":           "{\n  \"format\": \"linkvet-report\",\n  \"version\": 1,",
			"Markdown":       stored.Comment + "\n## Links",
			"HTML":           "<!doctype html>\n" + stored.Comment,
			"JUnit":          "<?xml version=\"1.0\"?>\n" + stored.Comment,
			"SARIF":          `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "linkvet"`,
			"text":           broken + "    use https://a.org/z\n\n" + summary,
			"long text":      strings.Repeat(broken, 200),
			"long and ok":    strings.Repeat("a.md:1:2: ok https://a.org/x\n", 400),
			"in colour":      "\x1b[1ma.md:1:2\x1b[0m: \x1b[1;31mbroken\x1b[0m my file.md\n\n" + summary,
			"no findings":    "3 references could not be looked up: name the repository\n" + summary,
			"annotations":    "::error file=a.md,line=1,col=2,title=linkvet%3A broken::broken https://a.org/x\n" + summary,
			"CSV":            "file,line,column,text,kind,url,status\na.md,1,1,x,local,x,ok\n",
			"saved again":    "\ufeff\"file\";\"line\";\"column\";\"kind\";\"status\"\r\n",
			"on a Mac":       "URL,Status,Reason\rhttps://a.org/x,broken,not-found\r,,\r",
			"chosen columns": "url,status,reason\nhttps://a.org/x,broken,not-found\n",
			"grouped":        "host,links,broken,suspect,archived,unverified,moved,ok,skipped\n",
			"list in JSON":   `{"format":"linkvet-links","version":1`,
			"list in text":   "a.md:1:2: [web] https://a.org/{{ id }}\r\na.md:2:1: [local] my file.md\r\na.txt:1:1: [issue-ref] #12\r\n",
			"long list":      strings.Repeat("a.md:1:2: [web] https://a.org/x\n", 400),
			"list in CSV":    "file,line,column,text,kind,url\n",
		},
		stored.BaselineRole: {"JSON": `{"format": "linkvet-baseline", "version": 1`},
		stored.CacheRole:    {"JSON": `{"format":"linkvet-cache","version":2}`},
		stored.NoRole: {
			"empty":               " \n",
			"linter's log":        "config.yml:3:1: [warning] see https://a.org/x\n",
			"level is a kind":     "config.yml:3:1: [file] see https://a.org/x\n",
			"message is a status": "a.c:3:1: broken pipe, see https://a.org/x\n",
			"a lone finding":      "a.md:3:1: moved https://a.org/x\n    see https://a.org/y [docs]\n",
			"list with notes":     "a.md:1:2: [web] https://a.org/x\nAsk about #12.\n",
			"report with notes":   broken + summary + "Ask at https://a.org/help\n",
			"report quoted":       "We got:\n" + summary,
			"another's command":   "::error file=a.md,title=linkvet is slow::see https://a.org/x\n",
			"comment further on":  "# Notes\n" + stored.Comment,
			"another format":      `{"format": "linkvet-notes", "version": 1}`,
			"another's SARIF":     `{"runs": [{"tool": {"driver": {"name": "linkvet2"`,
			"reading list":        "url,title\nhttps://a.org/x,X\n",
			"own statuses":        "url,status\nhttps://a.org/x,ok\n",
			"other kinds":         "file,line,column,text,kind,url\na.c,1,1,unused,warning,https://a.org/x\n",
			"a column of notes":   "file,line,column,text,kind,url,notes\n",
		},
	} {
		for name, content := range files {
			if got := stored.RoleOf([]byte(content), extract.ReadTable); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}
