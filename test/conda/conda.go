// Package conda gets the programs that tests need from conda-forge, and keeps them in the user's cache.
package conda

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Environment is a set of packages that are installed together.
type Environment struct {
	// Name is its folder in the cache.
	Name               string
	Packages, Programs []string
}

// Bin returns the folder of the programs, and installs them if one is missing.
// The error is exec.ErrNotFound if that takes a micromamba which is not there.
func (e Environment) Bin(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "yurtgate", e.Name)
	bin := filepath.Join(prefix, "bin")
	isMissing := func(program string) bool {
		_, err := exec.LookPath(filepath.Join(bin, program))
		return err != nil
	}
	if !slices.ContainsFunc(e.Programs, isMissing) {
		return bin, nil
	}
	args := append([]string{"create", "--yes", "--prefix", prefix, "--channel", "conda-forge"}, e.Packages...)
	if out, err := exec.CommandContext(ctx, "micromamba", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("install %v from conda-forge: %w\n%s", e.Packages, err, out)
	}
	return bin, nil
}

// Helm returns the helm on the PATH, or else conda-forge's.
func Helm(ctx context.Context) (string, error) {
	if path, err := exec.LookPath("helm"); err == nil {
		return path, nil
	}
	bin, err := Environment{Name: "helm", Packages: []string{"kubernetes-helm"}, Programs: []string{"helm"}}.Bin(ctx)
	if err != nil {
		return "", fmt.Errorf("put helm or micromamba on the PATH: %w", err)
	}
	return filepath.Join(bin, "helm"), nil
}
