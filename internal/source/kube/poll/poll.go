// Package poll waits for a cluster, and says what it was waiting for when it gives up.
package poll

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	interval       = 250 * time.Millisecond
	cleanUpTimeout = 30 * time.Second
	// quietWait is how long one thing is awaited before that is worth a line.
	quietWait = 3 * time.Second
)

type listenerKey struct{}

// Telling returns a context in which each wait that lasts a while says what it is for.
func Telling(ctx context.Context, listener func(pending string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

// Until calls check until nothing is pending. It rides out an API server that is briefly away.
func Until(ctx context.Context, check func() (pending string, err error)) error {
	awaited := "the API server"
	since := time.Now()
	told := map[string]bool{"": true}
	listener, isHeard := ctx.Value(listenerKey{}).(func(string))
	err := wait.PollUntilContextCancel(ctx, interval, true, func(context.Context) (bool, error) {
		pending, err := check()
		if isTransient(err) {
			return false, nil
		}
		if err == nil && pending != awaited && ctx.Err() == nil {
			awaited = pending
			since = time.Now()
		}
		if isHeard && !told[awaited] && time.Since(since) >= quietWait {
			told[awaited] = true
			listener(awaited)
		}
		return err == nil && pending == "", err
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w while waiting for %s", context.Cause(ctx), awaited)
	}
	return err
}

// Briefly is Until for something that may never happen: running out of patience is no error.
func Briefly(ctx context.Context, patience time.Duration, check func() (pending string, err error)) error {
	deadline := time.Now().Add(patience)
	return Until(ctx, func() (string, error) {
		if time.Now().After(deadline) {
			return "", nil
		}
		return check()
	})
}

// Regardless runs a clean-up, even after Ctrl-C or a timeout has ended ctx.
func Regardless(ctx context.Context, cleanUp func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	return Until(ctx, func() (string, error) { return "", cleanUp(ctx) })
}

func isTransient(err error) bool {
	return utilnet.IsConnectionRefused(err) || utilnet.IsConnectionReset(err) || utilnet.IsProbableEOF(err) ||
		apierrors.IsServiceUnavailable(err) || apierrors.IsTimeout(err) || apierrors.IsTooManyRequests(err)
}
