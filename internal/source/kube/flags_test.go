package kube

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

const oidcKubeconfig = `
apiVersion: v1
kind: Config
current-context: only
contexts: [{name: only, context: {cluster: only, user: only}}]
clusters: [{name: only, cluster: {server: %[1]q, insecure-skip-tls-verify: true}}]
users: [{name: only, user: {auth-provider: {name: oidc, config: {idp-issuer-url: %[1]q, client-id: test, id-token: %[2]q}}}}]
`

func TestAnOIDCKubeconfigPresentsItsToken(t *testing.T) {
	heard := make(chan string, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { heard <- r.Header.Get("Authorization") }))
	defer server.Close()
	token := "header." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp":32503680000}`)) + ".signature"
	flags := Flags{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	require.NoError(t, os.WriteFile(flags.kubeconfig, fmt.Appendf(nil, oidcKubeconfig, server.URL, token), 0o600))

	config, err := flags.Config()
	require.NoError(t, err)
	connection, err := rest.HTTPClientFor(config)
	require.NoError(t, err)
	response, err := connection.Get(config.Host)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, "Bearer "+token, <-heard)
}
