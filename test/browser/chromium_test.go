//go:build browser

package browser

import (
	"bufio"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const patience = 3 * time.Minute

type params = map[string]any

// tab is a page in a Chromium of its own, driven through the DevTools protocol on a pipe.
type tab struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	// events holds the parameters of every event so far, by method.
	events map[string][]string
}

func findChromium(t *testing.T) string {
	// On Ubuntu 24.04 only Chrome has a sandbox that AppArmor lets it use.
	for _, name := range []string{"google-chrome", "chromium", "chromium-browser"} {
		if path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), name)); err == nil {
			return path
		}
	}
	t.Fatal("Chromium was not found: put it on PATH, or set CHROMIUM to its path")
	return ""
}

func launch(t *testing.T) *tab {
	browser := exec.Command(findChromium(t),
		"--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(), "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND")
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox") // Chromium refuses to start as root otherwise.
	}
	browserIn, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, browserOut, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, replies.SetReadDeadline(time.Now().Add(patience)))
	browser.ExtraFiles = []*os.File{browserIn, browserOut}
	var stderr strings.Builder
	// Wait then also waits for the helper processes, which inherit the pipe and write to the profile.
	browser.Stderr = &stderr
	browser.WaitDelay = 10 * time.Second
	require.NoError(t, browser.Start())
	require.NoError(t, cmp.Or(browserIn.Close(), browserOut.Close()))
	t.Cleanup(func() {
		_ = commands.Close() // Chromium exits when its pipe closes.
		defer time.AfterFunc(patience, func() { _ = browser.Process.Kill() }).Stop()
		_ = browser.Wait()
		_ = replies.Close()
		if t.Failed() {
			t.Logf("%s printed:\n%s", browser.Path, &stderr)
		}
	})
	return &tab{t: t, commands: commands, replies: bufio.NewReader(replies), events: map[string][]string{}}
}

// open shows a page from a file, as its reader would.
func open(t *testing.T, html string) *tab {
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, []byte(html), 0o600))

	b := launch(t)
	var target struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &target)
	b.call("Target.attachToTarget", params{"targetId": target.TargetID, "flatten": true}, &target)
	b.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", nil, nil)
	}
	b.resize(1280, 1700)
	b.load("Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	return b
}

// load runs a command that brings another document, and waits for that to be shown.
func (b *tab) load(method string, arguments params) {
	const event = "Page.loadEventFired"
	before := len(b.events[event])
	b.call(method, arguments, nil)
	for len(b.events[event]) == before {
		time.Sleep(20 * time.Millisecond)
		b.call("Page.getFrameTree", nil, nil)
	}
}

// back goes one step back within the document.
func (b *tab) back() {
	evaluate[bool](b,
		`new Promise((done) => { addEventListener("popstate", () => setTimeout(done, 0, true), {once: true}); history.back(); })`)
}

// press takes a key's name, which may follow "Shift+".
func (b *tab) press(keys string) {
	key, withShift := strings.CutPrefix(keys, "Shift+")
	code := map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}[key]
	down := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code}
	if withShift {
		down["modifiers"] = 8
	}
	if key == "Enter" {
		down["text"] = "\r"
	}
	b.call("Input.dispatchKeyEvent", down, nil)
	b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}, nil)
}

func (b *tab) call(method string, arguments params, result any) {
	b.t.Helper()
	b.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
		Session string `json:"sessionId,omitempty"`
	}{b.lastID, method, arguments, b.session})
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(command, 0))
	require.NoError(b.t, err)
	for {
		text, err := b.replies.ReadBytes(0)
		require.NoError(b.t, err, method)
		var reply struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		require.NoError(b.t, json.Unmarshal(text[:len(text)-1], &reply))
		if reply.ID != b.lastID {
			b.events[reply.Method] = append(b.events[reply.Method], string(reply.Params))
			continue
		}
		require.Empty(b.t, string(reply.Error), method)
		if result != nil {
			require.NoError(b.t, json.Unmarshal(reply.Result, result))
		}
		return
	}
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply)
	require.Empty(b.t, string(reply.ExceptionDetails), expression)
	return reply.Result.Value
}

func (b *tab) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// click uses the mouse, so it misses an element that is hidden or covered.
func (b *tab) click(selector string) {
	at := evaluate[[2]float64](b, `(() => {
		const element = document.querySelector("`+selector+`");
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`)
	for _, step := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": step, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil)
	}
}

// screenshot saves the view where `go test -artifacts` keeps it.
func (b *tab) screenshot(name string) []byte {
	var shot struct{ Data []byte }
	b.call("Page.captureScreenshot", nil, &shot)
	require.NoError(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), shot.Data, 0o600))
	return shot.Data
}
