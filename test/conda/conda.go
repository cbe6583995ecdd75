// Package conda gets the programs that tests need from conda-forge, and keeps them in the user's cache.
package conda

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const helmSource = "helm.sh/helm/v4/cmd/helm@v4.2.0"

// Environment is a set of packages that are installed together.
type Environment struct {
	// Name is its folder in the cache.
	Name               string
	Packages, Programs []string
}

// Bin returns the folder of the programs, and installs them if one is missing.
// The error is exec.ErrNotFound if that takes a micromamba which is not there.
func (e Environment) Bin(ctx context.Context) (string, error) {
	bin, err := binOf(e.Name)
	if err != nil {
		return "", err
	}
	isMissing := func(program string) bool {
		_, err := exec.LookPath(filepath.Join(bin, program))
		return err != nil
	}
	if !slices.ContainsFunc(e.Programs, isMissing) {
		return bin, nil
	}
	args := append([]string{"create", "--yes", "--prefix", filepath.Dir(bin), "--channel", "conda-forge"}, e.Packages...)
	if out, err := exec.CommandContext(ctx, "micromamba", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("install %v from conda-forge: %w\n%s", e.Packages, err, out)
	}
	return bin, nil
}

// Helm returns the helm on the PATH, or else conda-forge's, or else one built from its source.
func Helm(ctx context.Context) (string, error) {
	if path, err := exec.LookPath("helm"); err == nil {
		return path, nil
	}
	bin, err := Environment{Name: "helm", Packages: []string{"kubernetes-helm"}, Programs: []string{"helm"}}.Bin(ctx)
	if errors.Is(err, exec.ErrNotFound) {
		return buildHelm(ctx)
	}
	return filepath.Join(bin, "helm"), err
}

func buildHelm(ctx context.Context) (string, error) {
	bin, err := binOf("helm")
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", "install", helmSource)
	cmd.Env = append(cmd.Environ(), "GOBIN="+bin)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s, since neither helm nor micromamba is on the PATH: %w\n%s", helmSource, err, out)
	}
	return filepath.Join(bin, "helm"), nil
}

func binOf(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "yurtgate", name, "bin"), err
}
