// Package controller assembles yurtgate-sync from its jobs.
package controller

import (
	"context"
	"errors"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/controller/cabundle"
	"github.com/yurtgate/yurtgate/internal/controller/finalizer"
	"github.com/yurtgate/yurtgate/internal/controller/fleet"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
	"github.com/yurtgate/yurtgate/internal/controller/lease"
	"github.com/yurtgate/yurtgate/internal/controller/metrics"
	"github.com/yurtgate/yurtgate/internal/controller/ownattributes"
	"github.com/yurtgate/yurtgate/internal/controller/records"
	"github.com/yurtgate/yurtgate/internal/controller/typelabel"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/openyurt/poolapi"
)

const (
	versionCheckInterval = 5 * time.Second
	workersPerJob        = 4
	// A job waits for a list that fails, since a restart would not help it.
	cacheSyncTimeout = 24 * time.Hour
)

// Run works until ctx ends or the lease is lost. It starts its jobs afresh
// whenever the NodePool API appears, goes, or changes its stored version.
func Run(ctx context.Context, cluster *rest.Config, options Options) error {
	live, err := client.New(cluster, client.Options{})
	if err != nil {
		return err
	}
	version, err := poolapi.StoredVersion(ctx, live)
	for err == nil && ctx.Err() == nil {
		term, stop := context.WithCancel(ctx)
		next := make(chan string, 1)
		go func(current string) {
			defer stop()
			next <- awaitOtherVersion(term, live, current)
		}(version)
		err = runJobs(term, cluster, options, version)
		stop()
		version = <-next
	}
	return err
}

func awaitOtherVersion(ctx context.Context, live client.Reader, current string) string {
	next := current
	_ = wait.PollUntilContextCancel(ctx, versionCheckInterval, false, func(ctx context.Context) (bool, error) {
		if version, err := poolapi.StoredVersion(ctx, live); err == nil {
			next = version
		} else if ctx.Err() == nil {
			log.Log.Error(err, "Cannot read the NodePool CRD")
		}
		return next != current, nil
	})
	return next
}

func runJobs(ctx context.Context, cluster *rest.Config, options Options, version string) error {
	mgr, err := newManager(cluster, options)
	if err != nil {
		return err
	}
	if options.runs(jobs.CABundle) {
		if err := cabundle.Add(mgr, options.GatekeeperWebhooks); err != nil {
			return err
		}
	}
	if version == "" {
		log.Log.Info("Waiting for the NodePool CRD", "name", poolapi.CRD)
	} else if err := addPoolJobs(ctx, mgr, options, version); err != nil {
		return err
	}
	defer metrics.ResetGauges()
	return mgr.Start(ctx)
}

func addPoolJobs(ctx context.Context, mgr manager.Manager, options Options, version string) error {
	log.Log.Info("Following NodePools", "storedVersion", version)
	view := fleet.New(mgr, version, options.PoolLabel)
	var errs []error
	if options.runs(jobs.Records) || options.runs(jobs.OwnAttributes) {
		errs = append(errs, view.IndexNodes(ctx))
	}
	if options.runs(jobs.Records) {
		errs = append(errs, addRecords(mgr, view, options))
	}
	if options.runs(jobs.Finalizer) {
		errs = append(errs, finalizer.Add(mgr, view, options.SettleTime))
	} else if options.runs(jobs.Records) {
		errs = append(errs, finalizer.Lift(mgr, view))
	}
	if options.runs(jobs.TypeLabel) {
		errs = append(errs, typelabel.Add(mgr, view))
	}
	if options.runs(jobs.OwnAttributes) {
		errs = append(errs, ownattributes.Add(mgr, view, options.NudgeInterval))
	}
	return errors.Join(errs...)
}

func addRecords(mgr manager.Manager, view *fleet.View, options Options) (err error) {
	settings := records.Options{Protection: records.Protection{
		Finalizer: options.runs(jobs.Finalizer), GuardDelay: options.GuardDelay, SettleTime: options.SettleTime,
	}}
	if options.runs(jobs.Yurthub) {
		if settings.Yurthubs, err = fleet.FollowYurthubs(mgr, options.YurthubNamespace); err != nil {
			return err
		}
	}
	return records.Add(mgr, view, settings)
}

func newManager(cluster *rest.Config, options Options) (manager.Manager, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	if options.LeaderElect {
		cluster = rest.CopyConfig(cluster)
		cluster.Wrap(new(lease.Fence).Wrap)
	}
	mgr, err := manager.New(cluster, manager.Options{
		Scheme: scheme,
		Cache:  fleet.CacheOptions(),
		Client: client.Options{FieldOwner: names.Controller, Cache: &client.CacheOptions{Unstructured: true}},
		Controller: config.Controller{
			MaxConcurrentReconciles: workersPerJob,
			CacheSyncTimeout:        cacheSyncTimeout,
			SkipNameValidation:      new(true), // each start registers the same names
		},
		LeaderElection:                options.LeaderElect,
		LeaderElectionID:              names.Controller,
		LeaderElectionNamespace:       names.Namespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 new(lease.Duration),
		RenewDeadline:                 new(lease.Trusted),
		HealthProbeBindAddress:        options.HealthAddress,
		Metrics:                       metricsserver.Options{BindAddress: options.MetricsAddress},
	})
	if err != nil {
		return nil, err
	}
	return mgr, errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", cacheSynced(mgr)))
}

func cacheSynced(mgr manager.Manager) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 500*time.Millisecond)
		defer cancel()
		if !mgr.GetCache().WaitForCacheSync(ctx) {
			return errors.New("a list has not succeeded yet")
		}
		return nil
	}
}
