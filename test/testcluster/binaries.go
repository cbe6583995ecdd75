package testcluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	kubernetesVersion = "1.34"
	gatekeeperModule  = "github.com/open-policy-agent/gatekeeper/v3"
	controllerPackage = "github.com/yurtgate/yurtgate/cmd/yurtgate-sync"
	setupEnvtest      = "sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.24"
)

// programs are the paths of what a cluster runs.
type programs struct {
	etcd, apiServer, kubectl, gatekeeper, controller string
	// gatekeeperSource is Gatekeeper's module, which holds its manifests.
	gatekeeperSource string
}

func findPrograms(ctx context.Context, dir string) (p programs, err error) {
	assets, err := controlPlane(ctx)
	if err != nil {
		return p, fmt.Errorf("get etcd, kube-apiserver and kubectl (or set KUBEBUILDER_ASSETS to a folder with them): %w", err)
	}
	p.etcd, p.apiServer, p.kubectl = filepath.Join(assets, "etcd"), filepath.Join(assets, "kube-apiserver"), filepath.Join(assets, "kubectl")
	// This builds Gatekeeper into Go's cache: minutes the first time, and no time after that.
	if p.gatekeeper, err = output(ctx, "go", "tool", "-n", gatekeeperModule); err != nil {
		return p, err
	}
	if p.gatekeeperSource, err = output(ctx, "go", "list", "-m", "-f", "{{.Dir}}", gatekeeperModule); err != nil {
		return p, err
	}
	p.controller = filepath.Join(dir, "yurtgate-sync")
	if _, err = output(ctx, "go", "build", raceFlag(), "-ldflags=-s -w", "-o", p.controller, controllerPackage); err != nil {
		return p, err
	}
	for _, path := range []*string{&p.etcd, &p.apiServer, &p.gatekeeper, &p.controller} {
		if *path, err = tether(*path, filepath.Join(dir, "tethered")); err != nil {
			return p, err
		}
	}
	return p, nil
}

func controlPlane(ctx context.Context) (string, error) {
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		return filepath.Abs(assets)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "yurtgate", "control-plane")
	bin := filepath.Join(prefix, "bin")
	if hasAll(bin, "etcd", "kube-apiserver", "kubectl") {
		return bin, nil
	}
	if _, err := exec.LookPath("micromamba"); err == nil {
		_, err := output(ctx, "micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge",
			"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd")
		return bin, err
	}
	return output(ctx, "go", "run", setupEnvtest, "use", kubernetesVersion+".x", "--print", "path")
}

func hasAll(dir string, programs ...string) bool {
	for _, program := range programs {
		if _, err := exec.LookPath(filepath.Join(dir, program)); err != nil {
			return false
		}
	}
	return true
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}

// tetherScript becomes the program, and leaves a watcher that kills it if its parent dies.
// A test binary that is killed or times out runs no cleanup of its own.
const tetherScript = `#!/bin/sh
(while kill -0 $$; do kill -0 $PPID || kill -9 $$; sleep 1; done) >/dev/null 2>&1 &
exec "$0.bin" "$@"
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
