package cluster_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cli"
	"github.com/yurtgate/yurtgate/internal/cluster/podstatus"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/version"
	"github.com/yurtgate/yurtgate/test/compat"
)

// upgrade is one way to the current release, and the field manager that it has left on the earlier one.
type upgrade struct {
	manager string
	run     func(t *testing.T)
}

// The earlier controller is not at hand, so none runs until the Deployment is the new one, as in a rollout that stalls.
var upgrades = map[string]upgrade{
	"yurtgate install": {"yurtgate-install", func(t *testing.T) {
		require.NoError(t, patch(admin, constraintOf("pool-spec"), `spec: {parameters: {exemptions: [{pool: kept, reason: set by hand}]}}`))
		rollOut := onProgress(func(line string) {
			if strings.HasPrefix(line, "Waiting for the controller") {
				require.NoError(t, cluster.Controller.Start(background))
			}
		})
		require.Equal(t, cli.ExitOK,
			cli.Run(t.Context(), []string{"install", "--enforcement=deny", "--kubeconfig", cluster.Kubeconfig}, nil, rollOut, t.Output()))
		assert.Contains(t, fmt.Sprint(get(t, constraintOf("pool-spec")).Object["spec"]), "set by hand")
	}},
	"the stages in order": {"kubectl", func(t *testing.T) { applyOverlay(t, "deny", false) }},
}

func TestAnUpgradeLosesNothingAndNeverStopsEnforcing(t *testing.T) {
	reinstallAfter(t)
	// Start afresh, so that the test's exemption and field managers go too.
	t.Cleanup(func() {
		assert.NoError(t, cluster.Controller.Start(background))
		runUninstall(t)
	})
	for _, release := range compat.Releases() {
		for name, way := range upgrades {
			t.Run(string(release)+" by "+name, func(t *testing.T) {
				runUninstall(t)
				awaitGone(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: names.Namespace}})
				require.NoError(t, cluster.Controller.Stop(background))
				records := restoreRelease(t, release, way.manager)

				stop := flowRequests(t)
				way.run(t)
				awaitHealthy(t)
				stop()

				templateVersions := kubectl(t, "", "get", "constrainttemplates", "-l", names.StageLabel,
					"-o", `jsonpath={.items[*].metadata.annotations.metadata\.gatekeeper\.sh/version}`)
				assert.Empty(t, strings.Fields(strings.ReplaceAll(templateVersions, version.Pack, "")))
				assertDoctorStillChecks(t, release)
				assertNothingIsLost(t, records)
			})
		}
	}
}

func readRelease(t *testing.T, release compat.Release, name string) []byte {
	text, err := release.Read(name)
	require.NoError(t, err)
	if filepath.Ext(name) == ".gz" {
		reader, err := gzip.NewReader(bytes.NewReader(text))
		require.NoError(t, err)
		text, err = io.ReadAll(reader)
		require.NoError(t, err)
	}
	return text
}

// restoreRelease brings back a release's cluster, and returns its records.
func restoreRelease(t *testing.T, release compat.Release, manager string) []*v1alpha1.NodePoolMembership {
	records := restoreFleet(t, release)
	var ours []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(readRelease(t, release, "manifests.yaml.gz"))); ; {
		var object unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		eventually(t, func(c *assert.CollectT) {
			require.NoError(c, admin.Apply(background, client.ApplyConfigurationFromUnstructured(&object), client.FieldOwner(manager)))
		})
		if strings.HasSuffix(object.GroupVersionKind().Group, ".gatekeeper.sh") && object.GetKind() != "SyncSet" {
			ours = append(ours, &object)
		}
	}
	eventually(t, func(c *assert.CollectT) {
		reports, err := podstatus.Read(background, admin)
		require.NoError(c, err)
		for _, object := range ours {
			require.Empty(c, reports.Faults(object))
		}
	})

	// The rest was its controller's doing.
	for _, record := range records {
		require.NoError(t, asController.Create(background, record.DeepCopy()))
	}
	gatekeepers := get(t, &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: names.GatekeeperWebhooks}})
	webhooks := get(t, ourWebhooks())
	for i := range webhooks.Webhooks {
		webhooks.Webhooks[i].ClientConfig.CABundle = gatekeepers.Webhooks[0].ClientConfig.CABundle
	}
	require.NoError(t, asController.Update(background, webhooks, client.FieldOwner(names.Controller)))
	awaitOccupied(t, poolOf("kept", ""), "1 node (kept-owner)")
	return records
}

// restoreFleet creates the pools and nodes of state.yaml, and returns its records with the UIDs that those have now.
func restoreFleet(t *testing.T, release compat.Release) (records []*v1alpha1.NodePoolMembership) {
	var state unstructured.UnstructuredList
	require.NoError(t, yaml.Unmarshal(readRelease(t, release, "state.yaml"), &state))
	var uids []string
	for _, object := range state.Items {
		uid, terminating := object.GetUID(), object.GetDeletionTimestamp() != nil
		object.SetUID("")
		object.SetResourceVersion("")
		switch {
		case object.GetKind() == v1alpha1.Kind:
			text, err := json.Marshal(&object)
			require.NoError(t, err)
			var record v1alpha1.NodePoolMembership
			require.NoError(t, json.Unmarshal([]byte(strings.NewReplacer(uids...).Replace(string(text))), &record))
			records = append(records, &record)
			continue
		case object.GetName() == "kept-converted":
			var node corev1.Node
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &node))
			object.SetUID(startNode(t, "1.7", &node).UID)
		default:
			create(t, &object)
		}
		uids = append(uids, string(uid), string(object.GetUID()))
		if terminating {
			require.NoError(t, admin.Delete(background, &object))
		}
	}
	return records
}

// flowRequests keeps sending requests that must be refused, and others that must pass, until the returned function is called.
func flowRequests(t *testing.T) (stop func()) {
	node, kubelet, newcomer := nodeIn("kept", "kept-owner"), kubeletOf(t, "kept-owner"), kubeletOf(t, "kept-new")
	relabel := setLabel(names.PoolLabel, "kept-other")
	var beats atomic.Int64
	requests := []struct {
		name, refusedBy string
		send            func() error
	}{
		{"a relabel", "node-pool-fixed", func() error { return patch(admin, node, relabel, client.DryRunAll) }},
		{"a relabel through the status", "node-pool-fixed", func() error {
			return admin.Status().Patch(background, node.DeepCopy(), mergePatch(relabel), client.DryRunAll)
		}},
		{"a forged record", "node-own-attributes", func() error {
			return patch(admin, node, setAnnotation(names.OwnAttributes, "{}"), client.DryRunAll)
		}},
		{"a deletion", "pool-occupied", func() error { return tryDelete(poolOf("kept", "")) }},
		{"a heartbeat", "", func() error { return heartbeat(kubelet, node, int(beats.Add(1))) }},
		{"a cordon", "", func() error { return patch(admin, node, `spec: {unschedulable: true}`, client.DryRunAll) }},
		{"a registration", "", func() error { return newcomer.Create(background, nodeIn("kept", "kept-new"), client.DryRunAll) }},
	}
	// The audit pod may have reported on the earlier release's rules before the webhook's has loaded them.
	for _, request := range requests {
		if request.refusedBy != "" {
			eventually(t, func(c *assert.CollectT) {
				assert.ErrorContains(c, request.send(), "["+request.refusedBy+"] ", request.name)
			})
		}
	}
	ctx, cancel := context.WithCancel(background)
	var senders sync.WaitGroup
	for _, request := range requests {
		senders.Go(func() {
			sent := 0
			defer func() { t.Logf("%s was sent %d times", request.name, sent) }()
			_ = wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(context.Context) (failed bool, _ error) {
				sent++
				if request.refusedBy == "" {
					return !assert.NoError(t, request.send(), request.name), nil
				}
				return !assert.ErrorContains(t, request.send(), "["+request.refusedBy+"] ", request.name), nil
			})
		})
	}
	stop = func() {
		cancel()
		senders.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// assertNothingIsLost has the new release use all that the earlier one stored.
func assertNothingIsLost(t *testing.T, records []*v1alpha1.NodePoolMembership) {
	for _, was := range records {
		now := get(t, was)
		assert.Equal(t, was.Spec.Members, now.Spec.Members, was.Name)
		assert.Equal(t, was.Spec.Departed, now.Spec.Departed, was.Name)
		assert.Equal(t, []string{names.Finalizer}, get(t, poolOf(was.Name, "")).GetFinalizers(), was.Name)
	}
	assert.Contains(t, yurtgate(background, "audit").stdout, "Node kept-moved is in pool kept-other but was seen in kept-empty before")
	refusedBy(t, patch(admin, nodeIn("", "kept-released"), setLabel(names.PoolLabel, "kept")), "node-pool-fixed", "kept-other")

	runOpenYurt(t, time.Hour)
	require.NoError(t, patch(admin, poolOf("kept", ""), claimNone))
	reverted := nodeCommand(t, cli.ExitOK, "revert kept-converted")
	assert.NotContains(t, reverted.stdout, "changed by others")
	for _, name := range []string{"kept-owner", "kept-converted"} {
		eventually(t, func(c *assert.CollectT) {
			node := get(c, nodeIn("", name))
			assert.Equal(c, []string{"own", "own", ""}, []string{node.Labels["tier"], node.Annotations["owner"], node.Labels["site"]}, name)
		})
	}

	purge(t, nodeIn("", "kept-holder"))
	awaitGone(t, poolOf("kept-leaving", ""))
}

func assertDoctorStillChecks(t *testing.T, release compat.Release) {
	var was, now struct {
		Cluster  string
		Enforced bool
		Checks   []struct{ Check, Status string }
	}
	require.NoError(t, json.Unmarshal(readRelease(t, release, "doctor.json"), &was))
	require.NoError(t, json.Unmarshal([]byte(yurtgate(background, "doctor", "-o", "json").stdout), &now))
	assert.Subset(t, now.Checks, was.Checks)
	now.Checks = was.Checks
	assert.Equal(t, was, now)
}
