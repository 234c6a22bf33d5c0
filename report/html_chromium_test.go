package report_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// patience is how long the browser may take over anything. Only a failing test waits for it.
const patience = time.Minute

// A browser is a headless Chromium, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	lastID   int
	// events are those that have arrived since the list was last emptied.
	events []message
}

type message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     json.RawMessage `json:"error,omitempty"`
}

func findBrowser(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("os/exec cannot pass pipes to the browser on Windows")
	}
	for _, name := range []string{"chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("neither chromium nor google-chrome is on the PATH")
	return ""
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	path := findBrowser(t)
	// Chromium's helpers may still be writing when it exits, which t.TempDir would call a failure.
	profile, err := os.MkdirTemp("", "linkvet-browser") //nolint:usetesting // See above.
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(profile) })
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir=" + profile, "--remote-debugging-pipe",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It will not start as root otherwise.
	}
	theirCommands, commands, err := os.Pipe()
	must(t, err)
	defer theirCommands.Close()
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	defer theirReplies.Close()

	command := exec.CommandContext(t.Context(), path, args...) //nolint:gosec // The test chooses the arguments.
	command.ExtraFiles = []*os.File{theirCommands, theirReplies}
	command.Cancel, command.WaitDelay = commands.Close, 5*time.Second // Chromium exits when its commands end.
	must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Wait() // It reports the cancellation.
		replies.Close()
	})
	return &browser{commands: commands, replies: replies, reader: bufio.NewReader(replies)}
}

// call sends a command to a tab's session, or with none to the browser, and returns its result.
func (b *browser) call(t *testing.T, session, method, params string) json.RawMessage {
	t.Helper()
	b.lastID++
	command, err := json.Marshal(message{
		ID: b.lastID, SessionID: session, Method: method, Params: json.RawMessage(params),
	})
	must(t, err)
	_, err = b.commands.Write(append(command, 0))
	must(t, err)
	for {
		if reply := b.receive(t, method); reply.ID == b.lastID {
			if reply.Error != nil {
				t.Fatalf("%s %s: %s", method, params, reply.Error)
			}
			return reply.Result
		}
	}
}

func (b *browser) receive(t *testing.T, awaited string) message {
	t.Helper()
	must(t, b.replies.SetReadDeadline(time.Now().Add(patience)))
	data, err := b.reader.ReadBytes(0)
	if err != nil {
		t.Fatalf("waiting for %s: %v", awaited, err)
	}
	m := decode[message](t, data[:len(data)-1])
	if m.Method != "" {
		b.events = append(b.events, m)
	}
	return m
}

// newTab returns the session of a tab that lasts as long as the test.
func (b *browser) newTab(t *testing.T) string {
	t.Helper()
	target := decode[struct{ TargetID string }](t, b.call(t, "", "Target.createTarget", `{"url": "about:blank"}`)).TargetID
	t.Cleanup(func() { b.call(t, "", "Target.closeTarget", fmt.Sprintf(`{"targetId": %q}`, target)) })
	attached := b.call(t, "", "Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, target))
	return decode[struct{ SessionID string }](t, attached).SessionID
}

func decode[T any](t *testing.T, data []byte) T {
	t.Helper()
	var value T
	must(t, json.Unmarshal(data, &value))
	return value
}

// quote makes a string of JSON or JavaScript.
func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always encodes.
	return string(quoted)
}
