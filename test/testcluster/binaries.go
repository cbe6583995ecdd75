package testcluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/yurtgate/yurtgate/test/conda"
)

const (
	kubernetesVersion = "1.34"
	gatekeeperModule  = "github.com/open-policy-agent/gatekeeper/v3"
	gatekeeperChart   = "charts/gatekeeper"
	controllerPackage = "github.com/yurtgate/yurtgate/cmd/yurtgate-sync"
	setupEnvtest      = "sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.24"
)

// programs are the paths of what a cluster runs.
type programs struct {
	etcd, apiServer, kubectl, helm, gatekeeper, controller string

	kubernetes                         *version.Version
	gatekeeperChart, gatekeeperVersion string
}

func findPrograms(ctx context.Context, dir string) (p programs, err error) {
	if err := p.findControlPlane(ctx); err != nil {
		return p, fmt.Errorf("get etcd, kube-apiserver and kubectl (or set KUBEBUILDER_ASSETS to a folder with them): %w", err)
	}
	if p.helm, err = conda.Helm(ctx); err != nil {
		return p, err
	}
	if err := p.findGatekeeper(ctx, dir); err != nil {
		return p, err
	}
	p.controller = filepath.Join(dir, "yurtgate-sync")
	if err = buildController(ctx, p.controller); err != nil {
		return p, err
	}
	for _, path := range []*string{&p.etcd, &p.apiServer, &p.gatekeeper, &p.controller} {
		if *path, err = tether(*path, filepath.Join(dir, "tethered")); err != nil {
			return p, err
		}
	}
	return p, nil
}

func (p *programs) findControlPlane(ctx context.Context) error {
	assets, err := ControlPlane(ctx)
	if err != nil {
		return err
	}
	p.etcd, p.apiServer, p.kubectl = filepath.Join(assets, "etcd"), filepath.Join(assets, "kube-apiserver"), filepath.Join(assets, "kubectl")
	printed, err := output(ctx, p.apiServer, "--version")
	if err == nil {
		p.kubernetes, err = version.ParseGeneric(strings.TrimPrefix(printed, "Kubernetes "))
	}
	return err
}

// ControlPlane returns the folder of etcd, kube-apiserver and kubectl, and installs them the first time.
func ControlPlane(ctx context.Context) (string, error) {
	name, release := "control-plane", kubernetesVersion
	if chosen := os.Getenv("YURTGATE_KUBERNETES"); chosen != "" {
		name, release = name+"-"+chosen, chosen
	} else if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		return filepath.Abs(assets)
	}
	bin, err := conda.Environment{
		Name:     name,
		Packages: []string{"kubernetes-server=" + release, "kubernetes-client=" + release, "etcd"},
		Programs: []string{"etcd", "kube-apiserver", "kubectl"},
	}.Bin(ctx)
	if errors.Is(err, exec.ErrNotFound) {
		return output(ctx, "go", "run", setupEnvtest, "use", release+".x", "--print", "path")
	}
	return bin, err
}

// findGatekeeper builds it, which takes minutes the first time. After that Go's cache has it.
func (p *programs) findGatekeeper(ctx context.Context, dir string) error {
	query, chosen := gatekeeperModule, os.Getenv("YURTGATE_GATEKEEPER")
	if filepath.IsAbs(chosen) {
		p.gatekeeper = filepath.Join(chosen, "gatekeeper")
		p.gatekeeperChart = filepath.Join(chosen, gatekeeperChart)
		p.gatekeeperVersion = "from " + chosen
		return nil
	}
	if chosen != "" {
		query += "@" + chosen
	}
	printed, err := output(ctx, "go", "mod", "download", "-json", query)
	if err != nil {
		return err
	}
	var module struct{ Dir, Version string }
	if err := json.Unmarshal([]byte(printed), &module); err != nil {
		return err
	}
	p.gatekeeperChart, p.gatekeeperVersion = filepath.Join(module.Dir, gatekeeperChart), module.Version
	if chosen == "" {
		p.gatekeeper, err = output(ctx, "go", "tool", "-n", gatekeeperModule)
		return err
	}
	// In its own folder it gets the OPA that it was released with. A module's download has no vendor folder.
	p.gatekeeper = filepath.Join(dir, "gatekeeper")
	_, err = output(ctx, "go", "-C", module.Dir, "build", "-mod=readonly", "-buildvcs=false", "-ldflags=-s -w", "-o", p.gatekeeper, ".")
	return err
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}

// tetherScript becomes the program, and leaves a watcher that kills it if its parent dies.
// A test binary that is killed or times out runs no cleanup of its own. The user's proxy knows no Service.
const tetherScript = `#!/bin/sh
(while kill -0 $$; do kill -0 $PPID || kill -9 $$; sleep 1; done) >/dev/null 2>&1 &
NO_PROXY='*' exec "$0.bin" "$@"
`

// tether returns a stand-in for program that cannot outlive this process.
func tether(program, dir string) (string, error) {
	if _, err := exec.LookPath(program); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	script := filepath.Join(dir, filepath.Base(program))
	if err := os.Symlink(program, script+".bin"); err != nil {
		return "", err
	}
	return script, os.WriteFile(script, []byte(tetherScript), 0o700)
}
