package testcluster

import (
	"context"
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"

	"k8s.io/client-go/util/cert"
)

// identity is a self-signed serving certificate for loopback, in PEM.
type identity struct{ chain, key []byte }

func newIdentity() (id identity, err error) {
	id.chain, id.key, err = cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	return id, err
}

// writeTo puts it where Gatekeeper looks, which reloads it while it runs.
func (id identity) writeTo(dir string) error {
	return errors.Join(os.WriteFile(filepath.Join(dir, "tls.key"), id.key, 0o600), os.WriteFile(filepath.Join(dir, "tls.crt"), id.chain, 0o600))
}

func (id identity) isServedAt(ctx context.Context, address string) (bool, error) {
	roots, err := cert.NewPoolFromBytes(id.chain)
	if err != nil {
		return false, err
	}
	if connection, err := (&tls.Dialer{Config: &tls.Config{RootCAs: roots}}).DialContext(ctx, "tcp", address); err == nil {
		return true, connection.Close()
	}
	return false, nil
}
