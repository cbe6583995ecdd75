package cluster_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509/pkix"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	bootstraputil "k8s.io/cluster-bootstrap/token/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
	"github.com/yurtgate/yurtgate/internal/policy"
)

const (
	// The cluster lacks PlatformAdmin, and YurtAppSet's older version, which the rule's SyncSet lists too.
	referrerAPIs = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: yurtappsets.apps.openyurt.io}
spec:
  group: apps.openyurt.io
  names: {kind: YurtAppSet, plural: yurtappsets}
  scope: Namespaced
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gateways.raven.openyurt.io}
spec:
  group: raven.openyurt.io
  names: {kind: Gateway, plural: gateways}
  scope: Cluster
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`
	appSetFormat  = "---\n{apiVersion: apps.openyurt.io/v1beta1, kind: YurtAppSet, metadata: {name: till, namespace: default}, spec: {%s}}\n"
	gatewayFormat = "---\n{apiVersion: raven.openyurt.io/v1beta1, kind: Gateway, metadata: {name: gate}, " +
		"spec: {nodeSelector: {matchLabels: {%s}}}}\n"
)

var optionalParameters = map[string]string{
	"node-identity":  `names: [{pattern: "(store-[0-9]+)-till-[0-9]+", pool: "$1"}, {pattern: "dc-[0-9]+", pool: dc.north}]`,
	"pool-in-use":    "",
	"pool-standards": "namePattern: 'store-[0-9]+|dc\\.north'\n    maxNodes: 2",
}

// optionalConstraint is a rule's shipped file with a further parameter, which is how the manual turns one on beside `install`.
func optionalConstraint(t *testing.T, id, parameter string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", policy.OptionalRules, id, "constraint.yaml"))
	require.NoError(t, err)
	return fmt.Sprintf("%s    %s\n", text, parameter)
}

func TestTheOptionalRules(t *testing.T) {
	_, err := installOpenYurt()
	require.NoError(t, err)
	kubectl(t, referrerAPIs, "apply", "-f", "-")
	t.Cleanup(func() { kubectl(t, referrerAPIs, "delete", "-f", "-") })
	// These are there before the rules are, and break them.
	create(t, poolOf("store-1", "type: Edge"))
	create(t, poolOf("store-12", "type: Edge"))
	create(t, poolOf("dc.north", "type: Cloud"))
	create(t, poolOf("store-2", "type: Edge"))
	for _, name := range movers {
		create(t, nodeIn("store-2", name))
	}
	stray := create(t, nodeIn("store-1", "stray"))
	misnamed := create(t, poolOf("misnamed", ""))

	t.Cleanup(func() {
		require.NoError(t, cluster.Install(background, usualInstall))
		for id := range optionalParameters {
			require.NoError(t, client.IgnoreNotFound(admin.Delete(background, constraintOf(id))))
		}
		require.NoError(t, cluster.Install(background, usualInstall))
		assert.NotContains(t, kubectl(t, "", "get", "syncsets", "-o", "name"), "poolinuse")
	})
	for id, parameter := range optionalParameters {
		kubectl(t, optionalConstraint(t, id, parameter), "apply", "-f", "-")
	}
	awaitFailure(t, "syncset", "YurtAppSet")
	runInstall(t, install.Deny)
	cluster.Gatekeeper.Stop()
	require.NoError(t, cluster.Gatekeeper.Start(background), "it becomes ready though some of the synced kinds are not served")

	holdInEitherForm := func(t *testing.T) {
		awaitHealthy(t)
		t.Run("joins", func(t *testing.T) { checkJoins(t, stray) })
		t.Run("certificates", checkCertificates)
		t.Run("names of pools", checkNamedPools)
		t.Run("standards", func(t *testing.T) { checkStandards(t, misnamed) })
	}
	t.Run("per rule", holdInEitherForm)
	t.Run("a bad pattern is refused", func(t *testing.T) {
		for _, names := range []string{`[{pattern: "(", pool: a}]`, `[{pattern: "x)|(.*", pool: a}]`, `[{pattern: '\Qa', pool: a}]`} {
			assert.ErrorContains(t, patch(admin, constraintOf("node-identity"), "spec: {parameters: {names: "+names+"}}"),
				"must be a regular expression")
		}
	})
	t.Run("moves", checkMoves)

	installCompact(t, install.Deny)
	require.True(t, isGone(t, constraintOf("node-identity")))
	t.Run("compact", holdInEitherForm)
	for entry, refusal := range map[string]string{
		`{"names":[{"pattern":"(","pool":"a"}]}`: "must be a regular expression", `{"names":null}`: "needs the parameter names",
	} {
		_, err := cluster.Kubectl(background, "", "patch", "yurtgaterules", "yurtgate-deny",
			"--type=merge", "-p", `{"spec":{"parameters":{"rules":{"node-identity":`+entry+`}}}}`)
		require.ErrorContains(t, err, refusal)
	}

	installCompact(t, install.DryRun)
	require.NoError(t, register(t, "store-12", "store-1-till-1"), "a trial refuses nothing")
	assert.Contains(t,
		kubectl(t, "", "get", "yurtgaterules", "yurtgate-dryrun", "-o", "jsonpath={.spec.parameters.rules.node-identity.names}"), "dc.north")
}

func register(t *testing.T, pool, name string) error {
	t.Helper()
	return kubeletOf(t, name).Create(background, nodeIn(pool, name), client.DryRunAll)
}

func checkJoins(t *testing.T, stray *corev1.Node) {
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, register(t, "store-12", "store-1-till-1"), "node-identity", "belongs to pool store-1.")
		assert.ErrorContains(c, register(t, "store-1", stray.Name), "already exists", "a member's kubelet restarts")
	})
	require.NoError(t, register(t, "store-1", "store-1-till-1"))
	refusedBy(t, register(t, "store-1", "x-store-1-till-1"), "node-identity", "belongs to no pool")
	require.NoError(t, patch(admin, stray, setLabel("example.com/seen", "yes"), client.DryRunAll))
	assert.Contains(t, yurtgate(t.Context(), "audit").stdout, "Node stray is in pool store-1, but its name belongs to no pool")
}

// bootstrapperIn returns a client that presents a real bootstrap token with these extra groups.
func bootstrapperIn(t *testing.T, groups ...string) client.Client {
	t.Helper()
	token, err := bootstraputil.GenerateBootstrapToken()
	require.NoError(t, err)
	id, secret, _ := strings.Cut(token, ".")
	create(t, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: bootstraputil.BootstrapTokenSecretName(id)},
		Type:       corev1.SecretTypeBootstrapToken,
		StringData: map[string]string{
			"token-id": id, "token-secret": secret, "usage-bootstrap-authentication": "true", "auth-extra-groups": strings.Join(groups, ","),
		},
	})
	config := rest.AnonymousClientConfig(cluster.Config)
	config.BearerToken = token
	bootstrapper, err := client.New(config, client.Options{Mapper: admin.RESTMapper()})
	require.NoError(t, err)
	return bootstrapper
}

func askForCertificate(t require.TestingT, by client.Client, node, signer string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	request, err := cert.MakeCSR(key, &pkix.Name{CommonName: "system:node:" + node, Organization: []string{"system:nodes"}}, nil, nil)
	require.NoError(t, err)
	csr := &certificatesv1.CertificateSigningRequest{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "csr-"},
		Spec: certificatesv1.CertificateSigningRequestSpec{
			Request: request, SignerName: signer, Usages: []certificatesv1.KeyUsage{"client auth"},
		},
	}
	if err := by.Create(background, csr); err != nil {
		return err
	}
	return admin.Delete(background, csr)
}

func checkCertificates(t *testing.T) {
	store, north := bootstrapperIn(t, rejoin.TokenGroups("store-1")...), bootstrapperIn(t, rejoin.TokenGroups("dc.north")...)
	plain, till := bootstrapperIn(t, "system:bootstrappers:kubeadm:default-node-token"), kubeletOf(t, "store-1-till-1")
	// A recent NodeRestriction refuses a kubelet before Gatekeeper is asked. It knows one by the group system:nodes.
	unrestricted, err := cluster.ClientFor("system:node:store-1-till-1", "system:masters")
	require.NoError(t, err)
	for _, signer := range []string{
		certificatesv1.KubeAPIServerClientKubeletSignerName, certificatesv1.KubeAPIServerClientSignerName, "example.com/own",
	} {
		// The API server takes a moment to learn of a token.
		eventually(t, func(c *assert.CollectT) {
			require.NoError(c, askForCertificate(c, store, "store-1-till-2", signer))
			require.NoError(c, askForCertificate(c, north, "dc-1", signer))
			require.NoError(c, askForCertificate(c, plain, "control-1", signer))
		})
		require.NoError(t, askForCertificate(t, till, "store-1-till-1", signer))
		refusedBy(t, askForCertificate(t, store, "store-12-till-2", signer), "node-identity", "system:bootstrappers:pool:store-12.")
		refusedBy(t, askForCertificate(t, store, "control-1", signer), "node-identity", "belongs to no pool")
		refusedBy(t, askForCertificate(t, plain, "dc-1", signer), "node-identity", "system:bootstrappers:pool:dc:north.")
		require.ErrorContains(t, askForCertificate(t, till, "store-1-till-2", signer), "system:node:store-1-till-1")
		refusedBy(t, askForCertificate(t, unrestricted, "store-1-till-2", signer), "node-identity", "only for its own")
	}
}

func checkNamedPools(t *testing.T) {
	named := poolOf("store-7", "")
	named.SetLabels(map[string]string{"tier": "gold"})
	create(t, named)
	awaitDeletable(t, named)
	appSet := fmt.Sprintf(appSetFormat,
		"nodepoolSelector: {matchLabels: {tier: gold}}, workload: {workloadTweaks: [{pools: [store-7, store-404]}]}")
	users := appSet + fmt.Sprintf(gatewayFormat, "apps.openyurt.io/nodepool: store-7")
	kubectl(t, users, "apply", "-f", "-")
	eventually(t, func(c *assert.CollectT) {
		err := tryDelete(named)
		refusedBy(c, err, "pool-in-use", "the YurtAppSet default/till names it")
		refusedBy(c, err, "pool-in-use", "the Gateway gate names it")
	})
	const dangling = "YurtAppSet default/till names pool store-404"
	assert.Contains(t, yurtgate(t.Context(), "audit").stdout, dangling)
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, kubectl(c, "", "get", "constraints", "-o", "json"), dangling)
	})

	manifest := "{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: store-7, labels: {tier: %s}}}\n"
	check := func(after string) exited {
		dir := t.TempDir()
		for name, text := range map[string]string{"before": fmt.Sprintf(manifest, "gold") + users, "after": after} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name+".yaml"), []byte(text), 0o600))
		}
		return yurtgate(t.Context(), "check", "--live", "--before", dir+"/before.yaml", "--after", dir+"/after.yaml")
	}
	assert.Contains(t, check(fmt.Sprintf(manifest, "silver")+users).stdout, "YurtAppSet default/till stops selecting")
	alone := check(users)
	assert.Equal(t, cli.ExitFindings, alone.code, alone.stderr)
	assert.Contains(t, alone.stdout, "the Gateway gate names it")
	together := check(fmt.Sprintf(appSetFormat, "pools: [store-1]"))
	assert.Equal(t, cli.ExitOK, together.code, together)

	kubectl(t, users, "delete", "-f", "-")
	awaitDeletable(t, named)
}

func checkStandards(t *testing.T, misnamed client.Object) {
	refusedBy(t, admin.Create(background, poolOf("store-x", ""), client.DryRunAll), "pool-standards", "does not fit")
	require.NoError(t, patch(admin, misnamed, setLabel("example.com/seen", "yes"), client.DryRunAll))
	awaitDeletable(t, misnamed)

	create(t, nodeIn("store-12", "store-12-till-1"))
	eventually(t, func(c *assert.CollectT) { require.NoError(c, register(t, "store-12", "store-12-till-2")) })
	create(t, nodeIn("store-12", "store-12-till-2"))
	eventually(t, func(c *assert.CollectT) {
		refusedBy(c, register(t, "store-12", "store-12-till-3"), "pool-standards", "limit of 2 nodes")
		assert.ErrorContains(c, register(t, "store-12", "store-12-till-2"), "already exists")
	})
}
