// Package testcluster runs etcd, kube-apiserver, Gatekeeper and yurtgate-sync as
// real processes on loopback. It has no kubelet, scheduler or garbage collector: test/host adds them.
// It must run inside this module, from which it builds Gatekeeper and the controller.
//
// YURTGATE_KUBERNETES (such as 1.30) and YURTGATE_GATEKEEPER (such as v3.24.0) choose other versions. The second
// may also be the absolute path of a folder that holds the program gatekeeper and charts/gatekeeper.
package testcluster

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/api/v1alpha1"
	"github.com/yurtgate/yurtgate/internal/cluster/install"
)

//go:embed nodepool-crd.yaml
var nodePoolCRD []byte

// Options adjust a cluster. The zero value runs everything at its defaults.
type Options struct {
	// ControllerArgs follow the arguments in the controller's Deployment.
	ControllerArgs []string
	// AuditInterval is the pause between Gatekeeper's audits; a minute by default.
	AuditInterval time.Duration
	// NoAudit and NoMutation turn off Gatekeeper's audit and its mutating webhook.
	NoAudit, NoMutation bool
	// Certificates is a folder that kubeadm has filled, for a cluster that real nodes join.
	Certificates string
}

// Cluster is a control plane with Gatekeeper and the NodePool API. It has no yurtgate until Install.
type Cluster struct {
	// Config and Client are an administrator's, without rate limits.
	Config *rest.Config
	Client client.WithWatch
	// Kubeconfig is the path of the same credentials.
	Kubeconfig string
	// Dir holds the data, and a log per process. Stop removes it.
	Dir string

	Gatekeeper *Gatekeeper
	Controller *Controller

	programs programs
	network  *network
	env      *envtest.Environment
	scheme   *runtime.Scheme
	log      *os.File
	// stopOpenYurt is set once the stand-in or the real yurt-manager runs.
	stopOpenYurt func()
}

// Start brings a cluster up. The caller must Stop it.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	log.SetLogger(logr.Discard())
	dir, err := os.MkdirTemp("", "yurtgate-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir, scheme: runtime.NewScheme()}
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("start a cluster: %w\n%s", err, c.LogTails()), c.Stop())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, options Options) (err error) {
	schemes := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, v1alpha1.AddToScheme)
	if err := schemes.AddToScheme(c.scheme); err != nil {
		return err
	}
	if c.programs, err = findPrograms(ctx, c.Dir); err != nil {
		return err
	}
	if c.network, err = startNetwork(c.Dir); err != nil {
		return err
	}
	if err := c.startControlPlane(options.Certificates); err != nil {
		return err
	}
	if c.Client, err = client.NewWithWatch(c.Config, client.Options{Scheme: c.scheme}); err != nil {
		return err
	}
	c.Kubeconfig = filepath.Join(c.Dir, "admin.kubeconfig")
	if err := writeKubeconfig(c.Kubeconfig, c.Config); err != nil {
		return err
	}
	c.Gatekeeper = &Gatekeeper{cluster: c}
	if err := c.Gatekeeper.setUp(ctx, options); err != nil {
		return err
	}
	c.Controller = startController(c, options.ControllerArgs)
	return nil
}

// NodePoolCRD returns the CRD that a cluster starts with: v1alpha1, v1beta1 and, stored, v1beta2.
func NodePoolCRD() (*apiextensionsv1.CustomResourceDefinition, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	return &crd, yaml.Unmarshal(nodePoolCRD, &crd)
}

func (c *Cluster) startControlPlane(certificates string) error {
	pools, err := NodePoolCRD()
	if err != nil {
		return err
	}
	if c.log, err = openLog(filepath.Join(c.Dir, "kube-apiserver.log")); err != nil {
		return err
	}
	// With folders of its own the API server keeps its certificates across a restart.
	apiServer := &envtest.APIServer{Path: c.programs.apiServer, CertDir: filepath.Join(c.Dir, "certs"), Out: c.log, Err: c.log}
	etcd := &envtest.Etcd{Path: c.programs.etcd, DataDir: filepath.Join(c.Dir, "etcd")}
	if err := errors.Join(os.Mkdir(apiServer.CertDir, 0o700), os.Mkdir(etcd.DataDir, 0o700)); err != nil {
		return err
	}
	apiServer.Configure().
		Set("authorization-mode", "Node,RBAC").
		Set("enable-bootstrap-token-auth", "true").
		Set("enable-admission-plugins", "NodeRestriction").
		Set("egress-selector-config-file", c.network.configuration).
		Set("advertise-address", loopback).
		Set("endpoint-reconciler-type", "none").
		Set("shutdown-send-retry-after", "true"). // or open watches delay a stop by a minute
		Set("shutdown-watch-termination-grace-period", "1s")
	if c.programs.kubernetes.AtLeast(version.MajorMinor(1, 34)) {
		apiServer.Configure().Set("feature-gates", "MutatingAdmissionPolicy=true")
		apiServer.Configure().Set("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
	}
	if certificates != "" {
		if err := serveAsKubeadmWould(apiServer, certificates); err != nil {
			return err
		}
	}
	c.env = &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{APIServer: apiServer, Etcd: etcd, KubectlPath: c.programs.kubectl},
		UseExistingCluster:       new(false),
		Scheme:                   c.scheme,
		CRDs:                     []*apiextensionsv1.CustomResourceDefinition{pools},
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: startTimeout},
		ControlPlaneStartTimeout: startTimeout,
		ControlPlaneStopTimeout:  5 * time.Second, // then it is killed, which loses nothing
	}
	if c.Config, err = c.env.Start(); err != nil {
		return err
	}
	c.Config.QPS = -1
	c.Config.WarningHandlerWithContext = rest.NoWarnings{}
	if certificates != "" {
		return trustClientsOfKubeadm(apiServer)
	}
	return nil
}

// Install runs the real installer.
func (c *Cluster) Install(ctx context.Context, options install.Options) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return install.Install(ctx, c.Config, options, io.Discard)
}

// Versions names the Kubernetes and the Gatekeeper that run.
func (c *Cluster) Versions() string {
	return fmt.Sprintf("Kubernetes v%s, Gatekeeper %s", c.programs.kubernetes, c.programs.gatekeeperVersion)
}

// StopAPIServer stops kube-apiserver and leaves etcd running.
func (c *Cluster) StopAPIServer() error { return unlessKilled(c.env.ControlPlane.APIServer.Stop()) }

// unlessKilled drops envtest's complaints about processes that were slow to stop. It has killed them.
func unlessKilled(err error) error {
	return utilerrors.FilterOut(err, func(err error) bool { return strings.HasPrefix(err.Error(), "timeout waiting for process") })
}

// StartAPIServer starts it again at the same address.
func (c *Cluster) StartAPIServer() error { return c.env.ControlPlane.APIServer.Start() }

// Stop ends every process and removes Dir. It reports a data race in the controller.
func (c *Cluster) Stop() error {
	if c.Controller != nil {
		c.Controller.close()
	}
	if c.Gatekeeper != nil {
		c.Gatekeeper.close()
	}
	if c.stopOpenYurt != nil {
		c.stopOpenYurt()
	}
	var errs []error
	if c.env != nil {
		errs = append(errs, unlessKilled(c.env.Stop()), c.log.Close())
	}
	if c.network != nil {
		errs = append(errs, c.network.server.Close())
	}
	return errors.Join(append(errs, c.controllerRace(), os.RemoveAll(c.Dir))...)
}

// LogTails returns the end of each process's log, for a failure's report.
func (c *Cluster) LogTails() string {
	const tail = 3000
	var text []byte
	paths, _ := filepath.Glob(filepath.Join(c.Dir, "*.log"))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		text = fmt.Appendf(text, "--- %s\n%s\n", filepath.Base(path), data[max(0, len(data)-tail):])
	}
	return string(text)
}

func await(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, pollInterval, startTimeout, true, done); err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}
