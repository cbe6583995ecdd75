package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/yurtgate/yurtgate/internal/report"
)

const (
	eraseLine   = "\r\x1b[K"
	redrawEvery = 100 * time.Millisecond
)

// progress is one line on a terminal that rewrites itself. Anywhere else it is silent.
type progress struct {
	out   io.Writer
	mutex sync.Mutex
	drawn time.Time
}

func newProgress(out io.Writer) *progress {
	if !isTerminal(out) {
		out = io.Discard
	}
	// It needs the terminal's own escapes, and spells out the one text that is the user's.
	return &progress{out: behind(out)}
}

func (p *progress) show(cluster, activity string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.drawn) >= redrawEvery {
		p.drawn = time.Now()
		fmt.Fprintf(p.out, "%s%s: %s", eraseLine, report.Printable(cluster), activity)
	}
}

func (p *progress) clear() {
	fmt.Fprint(p.out, eraseLine)
}
