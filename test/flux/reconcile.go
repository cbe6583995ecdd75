package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/clusterreader"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/engine"
	"github.com/fluxcd/cli-utils/pkg/object"
	"github.com/fluxcd/pkg/runtime/cel"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
)

const group = "kustomize.toolkit.fluxcd.io"

// reconcile builds, applies, prunes and waits, in Flux's order. It prints each object that it changed.
func reconcile(ctx context.Context, k kustomization) error {
	manager, err := newManager(k)
	if err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "kubectl", "kustomize", "--load-restrictor=LoadRestrictionsNone", k.Spec.Path)
	build.Stderr = os.Stderr
	manifests, err := build.Output()
	if err != nil {
		return err
	}
	objects, err := utils.ReadObjects(bytes.NewReader(manifests))
	if err != nil {
		return err
	}
	manager.SetOwnerLabels(objects, k.Name, k.Namespace)
	if err := normalize.UnstructuredList(objects); err != nil {
		return err
	}

	options := ssa.DefaultApplyOptions()
	options.Force = k.Spec.Force
	options.IfNotPresentSelector = map[string]string{group + "/ssa": "IfNotPresent"}
	applied, err := manager.ApplyAllStaged(ctx, objects, options)
	printChanges(applied)
	if err != nil {
		return err
	}
	if err := prune(ctx, manager, k, objects); err != nil || !k.Spec.Wait {
		return err
	}
	timeout := cmp.Or(k.Spec.Timeout, &metav1.Duration{Duration: time.Minute})
	return manager.WaitForSet(applied.ToObjMetadataSet(), ssa.WaitOptions{Interval: time.Second, Timeout: timeout.Duration, FailFast: true})
}

func newManager(k kustomization) (*ssa.ResourceManager, error) {
	settings, err := config.GetConfig()
	if err != nil {
		return nil, err
	}
	cluster, err := client.New(settings, client.Options{})
	if err != nil {
		return nil, err
	}
	healthChecks, err := cel.NewStatusReader(k.Spec.HealthCheckExprs)
	if err != nil {
		return nil, err
	}
	poller := polling.NewStatusPoller(cluster, cluster.RESTMapper(), polling.Options{
		CustomStatusReaders:  []engine.StatusReader{healthChecks(cluster.RESTMapper())},
		ClusterReaderFactory: engine.ClusterReaderFactoryFunc(clusterreader.NewDirectClusterReader),
	})
	return ssa.NewResourceManager(cluster, poller, ssa.Owner{Field: "kustomize-controller", Group: group}), nil
}

// prune deletes what the inventory has and this run did not apply, and stores the new inventory.
func prune(ctx context.Context, manager *ssa.ResourceManager, k kustomization, applied []*unstructured.Unstructured) error {
	inventory := filepath.Join(*inventories, k.Name+".yaml")
	manifests, err := os.ReadFile(inventory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	earlier, err := utils.ReadObjects(bytes.NewReader(manifests))
	if err != nil {
		return err
	}
	current := object.UnstructuredSetToObjMetadataSet(applied)
	stale := slices.DeleteFunc(earlier, func(o *unstructured.Unstructured) bool {
		return !k.Spec.Prune || current.Contains(object.UnstructuredToObjMetadata(o))
	})
	options := ssa.DefaultDeleteOptions()
	options.Inclusions = manager.GetOwnerLabels(k.Name, k.Namespace)
	options.Exclusions = map[string]string{group + "/prune": "disabled"}
	deleted, refusal := manager.DeleteAll(ctx, stale, options)
	printChanges(deleted)
	if refusal != nil && !*before29 {
		applied = slices.Concat(applied, stale)
	}
	text, err := utils.ObjectsToYAML(applied)
	return errors.Join(refusal, err, os.WriteFile(inventory, []byte(text), 0o600))
}

func printChanges(changes *ssa.ChangeSet) {
	for _, change := range changes.Entries {
		if change.Action != ssa.UnchangedAction && change.Action != ssa.SkippedAction {
			fmt.Println(change)
		}
	}
}
