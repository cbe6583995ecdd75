// Package fleet makes healthy pools and nodes of real size, for benchmarks. The same arguments give the same fleet.
package fleet

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/openyurt/membership"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

// A kubelet reports at most this many images, and they are most of a Node's 12 KB.
const imagesPerNode = 50

// Fleet deals its nodes out to its pools in turn. One pool in ten is a Cloud pool.
type Fleet struct{ Nodes, Pools int }

func (f Fleet) String() string { return fmt.Sprintf("%d-nodes-%d-pools", f.Nodes, f.Pools) }

func poolName(i int) string { return fmt.Sprintf("pool-%04d", i) }

func nodeName(i int) string { return fmt.Sprintf("host-%05d", i) }

func poolType(i int) string {
	if i%10 == 9 {
		return "Cloud"
	}
	return "Edge"
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func uid(text string) string {
	h := hash(text)
	return strings.Join([]string{h[:8], h[8:12], h[12:16], h[16:20], h[20:32]}, "-")
}

// Pool returns the i-th pool.
func (Fleet) Pool(i int) *unstructured.Unstructured {
	pool := poolapi.New("v1beta2")
	pool.SetName(poolName(i))
	pool.SetUID(types.UID(uid(poolName(i))))
	pool.SetLabels(map[string]string{names.PoolTypeLabel: strings.ToLower(poolType(i))})
	pool.Object["spec"] = map[string]any{"type": poolType(i), "leaderElectionStrategy": "random", "leaderReplicas": int64(1)}
	return pool
}

// Node returns the i-th node, which may be past the fleet's last.
func (f Fleet) Node(i int) *corev1.Node {
	name, home := nodeName(i), i%f.Pools
	return &corev1.Node{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"},
		ObjectMeta: metav1.ObjectMeta{
			Name: name,
			UID:  types.UID(uid(name)),
			Labels: map[string]string{
				names.PoolLabel:        poolName(home),
				names.EdgeWorkerLabel:  strconv.FormatBool(poolType(home) == "Edge"),
				corev1.LabelHostname:   name,
				corev1.LabelArchStable: "arm64",
				corev1.LabelOSStable:   "linux",
			},
			Annotations: map[string]string{
				"node.alpha.kubernetes.io/ttl":                           "0",
				"volumes.kubernetes.io/controller-managed-attach-detach": "true",
			},
		},
		Status: status(name),
	}
}

func status(name string) corev1.NodeStatus {
	room := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("4"), corev1.ResourceMemory: resource.MustParse("8024876Ki"),
		corev1.ResourcePods: resource.MustParse("110"), corev1.ResourceEphemeralStorage: resource.MustParse("61202244Ki"),
	}
	s := corev1.NodeStatus{
		Capacity:    room,
		Allocatable: room,
		Addresses:   []corev1.NodeAddress{{Type: corev1.NodeHostName, Address: name}},
		NodeInfo: corev1.NodeSystemInfo{
			MachineID: hash(name)[:32], SystemUUID: uid(name + "/system"), BootID: uid(name + "/boot"),
			KernelVersion: "6.8.0-52-generic", OSImage: "Ubuntu 24.04.2 LTS", OperatingSystem: "linux", Architecture: "arm64",
			ContainerRuntimeVersion: "containerd://2.0.4", KubeletVersion: "v1.34.3",
		},
	}
	beat := metav1.NewTime(time.Date(2026, time.March, 2, 6, 0, 0, 0, time.UTC))
	for _, c := range [][3]string{
		{"MemoryPressure", "False", "KubeletHasSufficientMemory"}, {"DiskPressure", "False", "KubeletHasNoDiskPressure"},
		{"PIDPressure", "False", "KubeletHasSufficientPID"}, {"Ready", "True", "KubeletReady"},
	} {
		s.Conditions = append(s.Conditions, corev1.NodeCondition{
			Type: corev1.NodeConditionType(c[0]), Status: corev1.ConditionStatus(c[1]), Reason: c[2],
			Message: "the kubelet's last word was " + c[2], LastHeartbeatTime: beat, LastTransitionTime: beat,
		})
	}
	for i := range imagesPerNode {
		image := fmt.Sprintf("images.example.com/retail/workload-%02d", i)
		s.Images = append(s.Images, corev1.ContainerImage{
			Names: []string{image + "@sha256:" + hash(image), fmt.Sprintf("%s:2.%d.1", image, i)}, SizeBytes: int64(30+i) << 20,
		})
	}
	return s
}

// Records returns the fleet's membership records.
func (f Fleet) Records() []v1alpha1.NodePoolMembership {
	pools := make(map[string]v1alpha1.PoolFacts, f.Pools)
	for i := range f.Pools {
		pools[poolName(i)] = v1alpha1.PoolFacts{UID: uid(poolName(i)), StoredVersion: "v1beta2", Type: poolType(i)}
	}
	nodes := make([]membership.Node, f.Nodes)
	for i := range nodes {
		nodes[i] = membership.Node{Name: nodeName(i), UID: uid(nodeName(i)), Pool: poolName(i % f.Pools)}
	}
	return membership.Compute(pools, nodes, nil)
}
