package cluster_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// fault breaks something, calls hold, and mends what does not mend itself.
type fault struct {
	name string
	// blinds is true if Gatekeeper is down or out of touch meanwhile.
	blinds bool
	inject func(t *testing.T, hold func())
}

var faults = []fault{
	{"the leader is killed", false, killLeader},
	{"Gatekeeper is killed", true, func(t *testing.T, hold func()) {
		cluster.Gatekeeper.Stop()
		hold()
		require.NoError(t, cluster.Gatekeeper.Start(background))
	}},
	{"the API server restarts", true, func(t *testing.T, hold func()) {
		require.NoError(t, cluster.StopAPIServer())
		hold()
		require.NoError(t, cluster.StartAPIServer())
	}},
	{"the records are deleted", false, func(t *testing.T, hold func()) {
		require.NoError(t, admin.DeleteAllOf(background, &v1alpha1.NodePoolMembership{}))
		hold()
	}},
	{"the records are corrupted", false, corruptRecords},
	{"Gatekeeper's CA rotates", true, func(t *testing.T, hold func()) {
		require.NoError(t, cluster.Gatekeeper.RotateCA(background))
		hold()
	}},
	{"the controller's RBAC is withdrawn", false, withdrawRBAC},
	{"the conversion webhook is unreachable", false, breakConversion},
}

func killLeader(_ *testing.T, hold func()) {
	// Only the leader exports its pools.
	for i, replica := range cluster.Controller.Replicas() {
		if metrics, err := scrape(replica.Metrics); err == nil && metrics["yurtgate_pool_nodes"] != nil || i == 1 {
			cluster.Controller.Kill(replica.PID)
			break
		}
	}
	hold()
}

func corruptRecords(t *testing.T, hold func()) {
	damages := []string{
		`{spec: {count: 0, members: null, sample: null, pool: {terminating: false}}}`,
		`{spec: {format: 99}}`,
		`{spec: {count: 7, pool: {uid: someone-else, type: Cloud}}}`,
	}
	var records v1alpha1.NodePoolMembershipList
	require.NoError(t, admin.List(background, &records))
	for i := range records.Items {
		require.NoError(t, client.IgnoreNotFound(patch(admin, &records.Items[i], damages[i%len(damages)])))
	}
	hold()
}

func withdrawRBAC(t *testing.T, hold func()) {
	var bindings rbacv1.ClusterRoleBindingList
	require.NoError(t, admin.List(background, &bindings))
	var withdrawn []rbacv1.ClusterRoleBinding
	for _, binding := range bindings.Items {
		if len(binding.Subjects) == 1 && binding.Subjects[0].Name == "yurtgate-sync" {
			require.NoError(t, patch(admin, &binding, `{subjects: null}`))
			withdrawn = append(withdrawn, binding)
		}
	}
	require.NotEmpty(t, withdrawn)
	hold()
	for _, binding := range withdrawn {
		binding.ResourceVersion = ""
		require.NoError(t, admin.Update(background, &binding))
	}
}

// breakConversion is an upgrade of OpenYurt gone wrong: the stored version changes, and nothing can convert to it.
func breakConversion(t *testing.T, hold func()) {
	noTLS := httptest.NewServer(http.NotFoundHandler())
	defer noTLS.Close()
	set := func(stored string, conversion *apiextensionsv1.CustomResourceConversion) {
		eventually(t, func(c *assert.CollectT) {
			crd := get(c, &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: poolapi.CRD}})
			for i := range crd.Spec.Versions {
				crd.Spec.Versions[i].Storage = crd.Spec.Versions[i].Name == stored
			}
			crd.Spec.Conversion = conversion
			require.NoError(c, admin.Update(background, crd))
		})
	}
	listPools := func() error {
		ctx, cancel := context.WithTimeout(background, requestLimit)
		defer cancel()
		return admin.List(ctx, poolapi.NewList("v1beta1"))
	}
	set("v1beta1", &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: new(fmt.Sprintf("https://%s/convert", noTLS.Listener.Addr()))},
			ConversionReviewVersions: []string{"v1"},
		}})
	eventually(t, func(c *assert.CollectT) { assert.Error(c, listPools()) })
	hold()
	// The controller looks at the CRD every 5 s, and must meet the broken list.
	time.Sleep(5 * time.Second)
	set("v1beta2", &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter})
	eventually(t, func(c *assert.CollectT) { assert.NoError(c, listPools()) })
}
