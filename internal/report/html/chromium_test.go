//go:build e2e && unix

package html

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// browser is one tab of a headless Chromium, driven over its DevTools pipe.
type browser struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	session string
	id      int
	loaded  bool
	// incidents are console messages, exceptions, and requests for anything but the page.
	incidents []string
}

type params map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func chromium(t *testing.T) string {
	for _, name := range []string{os.Getenv("TAKEOVER_CHROMIUM"), "google-chrome", "chromium", "chromium-browser"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no Chromium on PATH: install it, or set TAKEOVER_CHROMIUM")
	return ""
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func launch(t *testing.T) *browser {
	// Chromium's children may still write to the profile as the test ends, which t.TempDir would call a failure.
	profile := must(os.MkdirTemp("", "takeover-chromium"))
	cmd := exec.CommandContext(t.Context(), chromium(t), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	commands, in := pipe(t)
	out, replies := pipe(t)
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.Cancel, cmd.WaitDelay = in.Close, 5*time.Second
	if err := cmp.Or(cmd.Start(), replies.Close(), out.SetReadDeadline(time.Now().Add(2*time.Minute))); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Wait(), os.RemoveAll(profile) })
	b := &browser{t: t, in: in, out: bufio.NewReader(out)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{})
	}
	return b
}

type reply struct {
	TargetID, SessionID string
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

func (b *browser) call(method string, p params) reply {
	b.t.Helper()
	b.id++
	request := params{"id": b.id, "method": method, "params": p}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	must(b.in.Write(append(must(json.Marshal(request)), 0)))
	for {
		if id, r := b.receive(); id == b.id {
			return r
		}
	}
}

func (b *browser) receive() (int, reply) {
	b.t.Helper()
	var m struct {
		ID            int
		Method        string
		Params, Error json.RawMessage
		Result        reply
	}
	data, err := b.out.ReadBytes(0)
	if err != nil {
		b.t.Fatalf("Chromium does not answer: %v", err)
	}
	if err := json.Unmarshal(data[:len(data)-1], &m); err != nil || m.Error != nil || m.Result.ExceptionDetails != nil {
		b.t.Fatalf("Chromium answered %s", data)
	}
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		if !strings.Contains(string(m.Params), `"type":"Document"`) {
			b.incidents = append(b.incidents, string(data))
		}
	case "Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled":
		b.incidents = append(b.incidents, string(data))
	}
	return m.ID, m.Result
}

func (b *browser) open(text string) {
	file := filepath.Join(b.t.TempDir(), "page.html")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.loaded = false
	b.call("Page.navigate", params{"url": "file://" + file})
	for !b.loaded {
		b.receive()
	}
}

// expect compares an expression, as a string, with want.
func (b *browser) expect(expression, want string) {
	b.t.Helper()
	var got string
	value := b.call("Runtime.evaluate", params{"expression": fmt.Sprintf("String(%s)", expression)}).Result.Value
	if err := json.Unmarshal(value, &got); err != nil || got != want {
		b.t.Errorf("%s is %s, want %q", expression, value, want)
	}
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		code := map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40}[key]
		b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": map[string]string{"Enter": "\r"}[key]})
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
	}
}
