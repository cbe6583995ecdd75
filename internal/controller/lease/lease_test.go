package lease

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// server answers every request with one status, after a delay.
type server struct {
	status int
	delay  time.Duration
}

func (s *server) RoundTrip(*http.Request) (*http.Response, error) {
	time.Sleep(s.delay)
	return &http.Response{StatusCode: s.status, Body: http.NoBody}, nil
}

func TestOnlyAFreshRenewalAllowsAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := &server{}
		transport := new(Fence).Wrap(api)
		send := func(method, path string, answer server) error {
			*api = answer
			response, err := transport.RoundTrip(httptest.NewRequest(method, path, nil))
			if err != nil {
				return err
			}
			return response.Body.Close()
		}
		const lease, record = "/apis/coordination.k8s.io/v1/namespaces/n/leases/l", "/apis/yurtgate.io/v1alpha1/nodepoolmemberships/a"
		accepted := server{status: http.StatusOK}
		write := func() error { return send(http.MethodPut, record, accepted) }

		require.NoError(t, send(http.MethodGet, lease, accepted))
		require.ErrorIs(t, write(), errLapsed, "to read the lease is not to hold it")
		require.NoError(t, send(http.MethodPost, lease, server{status: http.StatusCreated}))
		require.NoError(t, write())

		time.Sleep(Trusted)
		require.ErrorIs(t, write(), errLapsed)
		require.NoError(t, send(http.MethodGet, record, accepted))
		require.NoError(t, send(http.MethodPut, lease, server{status: http.StatusConflict}))
		require.ErrorIs(t, write(), errLapsed)
		require.NoError(t, send(http.MethodPut, lease, server{status: http.StatusOK, delay: Trusted}))
		require.ErrorIs(t, write(), errLapsed, "a renewal counts from when it was sent")
		require.NoError(t, send(http.MethodPut, lease, accepted))
		require.NoError(t, write())
	})
}
