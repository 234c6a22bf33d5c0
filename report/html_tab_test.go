package report_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/report"
)

// A tab has a report open, and uses it as a reader would, with a mouse and keys.
// Its expressions are JavaScript, and can use the functions in testdata/drive.js.
type tab struct {
	t       *testing.T
	browser *browser
	session string
	address string
}

// open saves a report and opens the file. The test fails if the page throws an error or makes a request.
func (b *browser) open(t *testing.T, r report.Report) *tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	writeFile(t, file, render(t, report.HTML, r))
	b.events = nil
	p := &tab{t, b, b.newTab(t), (&url.URL{Scheme: "file", Path: file}).String()}
	for _, domain := range []string{"Page", "Runtime", "Network", "Log"} {
		p.call(domain+".enable", `{}`)
	}
	p.call("Emulation.setFocusEmulationEnabled", `{"enabled": true}`)
	p.call("Page.addScriptToEvaluateOnNewDocument", `{"source": `+quote(readFile(t, "testdata/drive.js"))+`}`)
	p.resize(1280, 900)
	p.visit(p.address)
	t.Cleanup(p.checkEvents)
	return p
}

func (p *tab) checkEvents() {
	for _, event := range p.browser.events {
		if event.SessionID != p.session {
			continue
		}
		switch event.Method {
		case "Runtime.exceptionThrown", "Log.entryAdded": // The log tells of whatever the page's policy blocked.
			p.t.Errorf("%s: %s", event.Method, event.Params)
		case "Network.requestWillBeSent":
			asked := decode[struct{ Request struct{ URL string } }](p.t, event.Params).Request.URL
			if asked != p.address && !strings.HasPrefix(asked, "data:") {
				p.t.Errorf("the page asked for %s", asked)
			}
		}
	}
}

func (p *tab) call(method, params string) json.RawMessage {
	p.t.Helper()
	return p.browser.call(p.t, p.session, method, params)
}

// await sends a command, and waits for an event that it causes.
func (p *tab) await(event, method, params string) {
	p.t.Helper()
	before := len(p.browser.events)
	p.call(method, params)
	for !slices.ContainsFunc(p.browser.events[before:], func(m message) bool {
		return m.Method == event && m.SessionID == p.session
	}) {
		p.browser.receive(p.t, event)
	}
}

// visit loads another document.
func (p *tab) visit(address string) {
	p.t.Helper()
	p.await("Page.frameNavigated", "Page.navigate", `{"url": `+quote(address)+`}`)
	p.expect(`document.readyState`, "complete")
}

func (p *tab) reload() {
	p.t.Helper()
	p.await("Page.frameNavigated", "Page.reload", `{}`)
	p.expect(`document.readyState`, "complete")
}

// back presses Back, which causes one event within a document and another between two.
func (p *tab) back(event string) {
	p.t.Helper()
	history := decode[struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}](p.t, p.call("Page.getNavigationHistory", `{}`))
	p.await(event, "Page.navigateToHistoryEntry",
		fmt.Sprintf(`{"entryId": %d}`, history.Entries[history.CurrentIndex-1].ID))
	p.expect(`document.readyState`, "complete")
}

func (p *tab) resize(width, height int) {
	p.t.Helper()
	p.call("Emulation.setDeviceMetricsOverride",
		fmt.Sprintf(`{"width": %d, "height": %d, "deviceScaleFactor": 1, "mobile": false}`, width, height))
}

// eval returns an expression's value as text, with " | " between an array's items.
func (p *tab) eval(expression string) string {
	p.t.Helper()
	source := quote(`(async () => [await (` + expression + `)].flat().join(" | "))()`)
	reply := p.call("Runtime.evaluate", `{"awaitPromise": true, "expression": `+source+`}`)
	outcome := decode[struct{ Result struct{ Type, Value string } }](p.t, reply).Result
	if outcome.Type != "string" {
		p.t.Fatalf("%s: %s", expression, reply)
	}
	return outcome.Value
}

// expect waits for an expression to have a value, or these items.
func (p *tab) expect(expression string, items ...string) {
	p.t.Helper()
	want := strings.Join(items, " | ")
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		got := p.eval(expression)
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s\n got: %s\nwant: %s", expression, got, want)
		}
	}
}

// click clicks on the first visible element that matches the selector.
func (p *tab) click(selector string) {
	p.t.Helper()
	x, y, _ := strings.Cut(p.eval(`centreOf(`+quote(selector)+`)`), " | ")
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent",
			fmt.Sprintf(`{"type": %q, "x": %s, "y": %s, "button": "left", "clickCount": 1}`, event, x, y))
	}
}

// write types into whatever has the focus.
func (p *tab) write(text string) {
	p.t.Helper()
	for _, character := range text {
		p.call("Input.dispatchKeyEvent",
			fmt.Sprintf(`{"type": "keyDown", "key": %s, "text": %[1]s}`, quote(string(character))))
	}
}

func (p *tab) pressEnter() {
	p.t.Helper()
	p.call("Input.dispatchKeyEvent", `{"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"}`)
}

// press presses a key that only the page's script acts on.
func (p *tab) press(key string) {
	p.t.Helper()
	p.call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type": "rawKeyDown", "key": %q}`, key))
}

// search types over whatever is in the search box.
func (p *tab) search(text string) {
	p.t.Helper()
	p.click(`[name=search]`)
	p.eval(`document.activeElement.select()`)
	p.call("Input.insertText", `{"text": `+quote(text)+`}`)
}

func (p *tab) choose(name, value string) {
	p.t.Helper()
	p.eval(`choose(` + quote(name) + `, ` + quote(value) + `)`)
}

// print makes a PDF, and leaves what was on the paper in the variable "printed".
func (p *tab) print() {
	p.t.Helper()
	p.eval(`watchPrinting()`)
	p.call("Page.printToPDF", `{"transferMode": "ReturnAsStream"}`)
}

// drag moves the pressed mouse across the first visible element that matches the selector.
func (p *tab) drag(selector string) {
	p.t.Helper()
	edges := strings.Split(p.eval(`edgesOf(`+quote(selector)+`)`), " | ")
	for _, step := range [][2]string{{"mousePressed", edges[0]}, {"mouseMoved", edges[1]}, {"mouseReleased", edges[1]}} {
		p.call("Input.dispatchMouseEvent", fmt.Sprintf(
			`{"type": %q, "x": %s, "y": %s, "button": "left", "buttons": 1, "clickCount": 1}`, step[0], step[1], edges[2]))
	}
}

func (p *tab) allowClipboard() {
	p.t.Helper()
	p.browser.call(p.t, "", "Browser.grantPermissions",
		`{"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}`)
}

func (p *tab) awaitDownload() {
	p.t.Helper()
	for !slices.ContainsFunc(p.browser.events, func(m message) bool {
		return m.Method == "Page.downloadProgress" && strings.Contains(string(m.Params), "completed")
	}) {
		p.browser.receive(p.t, "the download")
	}
}
