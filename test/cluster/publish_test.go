package cluster_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const reportsComponent, reportsAccount = "../../deploy/components/reports", "yurtgate-reports"

// deployReports applies the component, and returns what runs a command as its pod would.
func deployReports(t *testing.T) (run func(args ...string) exited, cronJobArgs []string) {
	t.Helper()
	assert.NotContains(t, kubectl(t, "", "apply", "--validate=strict", "-k", reportsComponent), "Warning", "the namespace is restricted")
	t.Cleanup(func() { kubectl(t, "", "delete", "-k", reportsComponent) })
	ofPod := func(path string) string {
		return kubectl(t, "", "get", "cronjob", "-n", names.Namespace, reportsAccount,
			"-o", "jsonpath={.spec.jobTemplate.spec.template.spec."+path+"}")
	}
	return asAccount(t, names.Namespace, ofPod("serviceAccountName")), strings.Fields(ofPod("containers[0].args[*]"))
}

// asAccount returns what runs a command with a service account's rights.
func asAccount(t *testing.T, namespace, account string) func(args ...string) exited {
	t.Helper()
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	require.NoError(t, err)
	token := strings.TrimSpace(kubectl(t, "", "create", "token", "-n", namespace, account))
	config.AuthInfos[config.Contexts[config.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{Token: token}
	file := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*config, file))
	return func(args ...string) exited { return runOffline(append(args, "--kubeconfig", file)...) }
}

// publishedResults lists each stored result as "report result rule message".
func publishedResults(t require.TestingT) (text string) {
	var list openreports.ClusterReportList
	require.NoError(t, yaml.Unmarshal([]byte(kubectl(t, "", "get", "clusterreports.openreports.io", "-o", "json")), &list))
	for _, report := range list.Items {
		for _, result := range report.Results {
			text += fmt.Sprintln(report.Name, result.Result, result.Policy, result.Description)
		}
	}
	return text
}

func TestTheCronJobKeepsTheReportsCurrent(t *testing.T) {
	create(t, poolOf("published", ""))
	orphan := create(t, nodeIn("", "published-1"))
	require.NoError(t, patch(asController, orphan, setLabel(names.PoolLabel, "published-none")))
	run, args := deployReports(t)

	refused := yurtgate(background, "audit", "--publish")
	assert.Equal(t, 2, refused.code, "a report that was not published outweighs its findings")
	assert.Contains(t, refused.stderr, "install the CRDs of openreports.io")
	assert.Contains(t, refused.stdout, "published-1")

	installOpenReports(t)
	for name, set := range map[string]string{"yurtgate-cluster-1": "cluster", "yurtgate-cluster-2": "cluster", "yurtgate-other-1": "other"} {
		kubectl(t,
			fmt.Sprintf("---\n{apiVersion: openreports.io/v1alpha1, kind: ClusterReport, results: [{policy: earlier, result: pass}], metadata: "+
				"{name: %s, labels: {app.kubernetes.io/managed-by: yurtgate, yurtgate.io/report: %s}}}", name, set), "create", "-f", "-")
	}
	var reports unstructured.UnstructuredList
	reports.SetAPIVersion("openreports.io/v1alpha1")
	reports.SetKind("ClusterReportList")
	changes, err := admin.Watch(t.Context(), &reports, client.MatchingLabels{"yurtgate.io/report": "cluster"})
	require.NoError(t, err)
	defer changes.Stop()

	eventually(t, func(c *assert.CollectT) {
		ended := run(args...)
		require.Zero(c, ended.code, ended.stderr)
	})
	results := publishedResults(t)
	assert.Regexp(t, `yurtgate-cluster-1 fail node-pool-exists .*published-1`, results)
	assert.NotContains(t, results, "not evaluated", "the account may read all that the rules need")
	assert.NotContains(t, results, "enforcement is", "and the webhooks")
	assert.Equal(t, 1, strings.Count(results, "earlier"))
	assert.Contains(t, results, "yurtgate-other-1 pass earlier")

	var order []string
	for change := range changes.ResultChan() {
		if change.Type != watch.Added {
			order = append(order, fmt.Sprint(change.Type, " ", change.Object.(client.Object).GetName()))
		}
		if change.Type == watch.Deleted {
			break
		}
	}
	assert.Equal(t, []string{"MODIFIED yurtgate-cluster-1", "DELETED yurtgate-cluster-2"}, order)

	assert.Regexp(t, `Admission events\n  Not read: .*forbidden`, run("status").stdout)

	// Without its first rule the account cannot list nodes.
	kubectl(t, "", "delete", "clusterreports.openreports.io", "yurtgate-other-1")
	kubectl(t, "", "patch", "clusterrole", reportsAccount, "--type=json", "-p", `[{"op": "remove", "path": "/rules/0"}]`)
	eventually(t, func(c *assert.CollectT) { assert.Equal(c, 2, run(args...).code) })
	assert.Regexp(t, `^yurtgate-cluster-1 error unread .*listing nodes.*\n$`, publishedResults(t))

	// A first run has nothing to write over.
	kubectl(t, "", "delete", "clusterreports.openreports.io", "--all")
	run(args...)
	assert.Contains(t, publishedResults(t), "yurtgate-cluster-1 error unread")
}
