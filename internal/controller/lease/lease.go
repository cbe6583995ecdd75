// Package lease keeps a replica from writing once another may have taken over.
// Leader election alone does not: a process that was frozen works on until its next renewal has timed out.
package lease

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// Duration is how long the other replicas wait after a renewal.
	Duration = 15 * time.Second
	// Trusted is how long the holder relies on one. The rest is for its last write to arrive.
	Trusted = 10 * time.Second
)

var errLapsed = errors.New("not sent, as this replica has not renewed its lease in time")

// Holds says whether a renewal still allows writes. It asks the wall clock too, since the other stops while a machine sleeps.
func Holds(renewed, now time.Time) bool {
	return max(now.Sub(renewed), now.Round(0).Sub(renewed.Round(0))) < Trusted
}

// Fence sees all requests of one candidate, its renewals among them. The zero value holds no lease.
type Fence struct{ renewed atomic.Pointer[time.Time] }

// Wrap is for [k8s.io/client-go/rest.Config.Wrap].
func (f *Fence) Wrap(next http.RoundTripper) http.RoundTripper { return fenced{f, next} }

type fenced struct {
	*Fence
	next http.RoundTripper
}

func (f fenced) RoundTrip(request *http.Request) (*http.Response, error) {
	sent := time.Now()
	if request.Method == http.MethodGet {
		return f.next.RoundTrip(request)
	}
	if strings.Contains(request.URL.Path, "/apis/coordination.k8s.io/") {
		response, err := f.next.RoundTrip(request)
		if err == nil && response.StatusCode < http.StatusMultipleChoices {
			f.renewed.Store(&sent)
		}
		return response, err
	}
	renewed := f.renewed.Load()
	if renewed == nil || !Holds(*renewed, sent) {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, errLapsed
	}
	return f.next.RoundTrip(request)
}

// WrappedRoundTripper lets client-go cancel a request that has timed out.
func (f fenced) WrappedRoundTripper() http.RoundTripper { return f.next }
