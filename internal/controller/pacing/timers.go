package pacing

import (
	"sync"
	"time"
)

// Timer measures how long one object has been in some state.
type Timer interface {
	// Remaining starts the timer unless it runs for this state, and returns what is left of wait.
	Remaining(state string, wait time.Duration) time.Duration
	// Reset stops the timer.
	Reset()
}

// Timers holds a Timer per name. They live in memory, so a restart
// can only lengthen a wait. The zero value is ready for use.
type Timers struct {
	mutex   sync.Mutex
	started map[string]start
}

type start struct {
	state string
	at    time.Time
}

// Of returns the timer of an object.
func (t *Timers) Of(name string) Timer { return timer{t, name} }

type timer struct {
	*Timers
	name string
}

func (t timer) Remaining(state string, wait time.Duration) time.Duration {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.started == nil {
		t.started = map[string]start{}
	}
	if running, ok := t.started[t.name]; !ok || running.state != state {
		t.started[t.name] = start{state, time.Now()}
	}
	return max(0, wait-time.Since(t.started[t.name].at))
}

func (t timer) Reset() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.started, t.name)
}
