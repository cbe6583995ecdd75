package testcluster

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// reportRollout writes what deployers wait for. Flux and Helm 4 read the Deployment's status, and Helm 3 its ReplicaSet's.
func reportRollout(ctx context.Context, c client.Client, deployment *appsv1.Deployment, wanted, ready int32) error {
	status := appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation,
		Replicas:           wanted,
		UpdatedReplicas:    wanted,
		ReadyReplicas:      ready,
		AvailableReplicas:  ready,
	}
	if ready == wanted {
		status.Conditions = []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue},
			{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable"},
		}
	}
	if equality.Semantic.DeepEqual(deployment.Status, status) {
		return nil
	}
	if err := reportReplicaSet(ctx, c, deployment, ready); err != nil {
		return err
	}
	updated := deployment.DeepCopy()
	updated.Status = status
	return c.Status().Patch(ctx, updated, client.MergeFrom(deployment))
}

func reportReplicaSet(ctx context.Context, c client.Client, deployment *appsv1.Deployment, ready int32) error {
	set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: deployment.Namespace, Name: deployment.Name}}
	_, err := controllerutil.CreateOrUpdate(ctx, c, set, func() error {
		set.Labels = deployment.Spec.Selector.MatchLabels
		set.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment"))}
		// It wants no Pods, so that a real controller manager starts none.
		set.Spec = appsv1.ReplicaSetSpec{Replicas: new(int32(0)), Selector: deployment.Spec.Selector, Template: deployment.Spec.Template}
		return nil
	})
	if err != nil {
		return err
	}
	set.Status = appsv1.ReplicaSetStatus{ObservedGeneration: set.Generation, Replicas: ready, ReadyReplicas: ready}
	return c.Status().Update(ctx, set)
}
