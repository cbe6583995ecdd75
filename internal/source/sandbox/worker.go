package sandbox

import (
	"bytes"
	"encoding/gob"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// scratchVariable names the temporary folder of the whole run.
const scratchVariable = "YURTGATE_SCRATCH"

type worker struct {
	cmd        *exec.Cmd
	requests   *gob.Encoder
	answers    *gob.Decoder
	complaints tail
}

func startWorker(task, folder string) (*worker, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &worker{cmd: exec.Command(program)}
	w.cmd.Env = append(os.Environ(),
		taskVariable+"="+task, scratchVariable+"="+filepath.Dir(folder), "TMPDIR="+folder, "TMP="+folder, "GOTRACEBACK=none")
	// Its warnings are dropped, such as Kustomize's about deprecated fields.
	w.cmd.Dir = folder
	w.cmd.Stderr = &w.complaints
	w.cmd.WaitDelay = 5 * time.Second
	w.cmd.SysProcAttr = newFamily()
	stdin, err := w.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := w.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w.requests = gob.NewEncoder(stdin)
	w.answers = gob.NewDecoder(stdout)
	return w, w.cmd.Start()
}

func (w *worker) kill() {
	killFamily(w.cmd.Process.Pid)
}

func (w *worker) end() {
	w.kill()
	_ = w.cmd.Wait() // It reports the signal.
}

// tail keeps the end of a stream.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 64 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(p), nil
}

func (t *tail) reset() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = nil
}

// cause is the line in which Go's runtime says why it gave up, or else the last one.
func (t *tail) cause(fallback error) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	cause := fallback.Error()
	for line := range bytes.Lines(bytes.TrimSpace(t.text)) {
		cause = strings.TrimSpace(string(line))
		if strings.HasPrefix(cause, "fatal error: ") {
			break
		}
	}
	return cause
}
