package testcluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// buildController uses the race detector if the tests have it, or YURTGATE_RACE is set: its goroutines are the ones that matter.
func buildController(ctx context.Context, binary string) error {
	command := []string{"go", "build"}
	info, ok := debug.ReadBuildInfo()
	if os.Getenv("YURTGATE_RACE") != "" || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		command = []string{"env", "CGO_ENABLED=1", "go", "build", "-race"}
	}
	_, err := output(ctx, command[0], append(command[1:], "-ldflags=-s -w", "-o", binary, controllerPackage)...)
	return err
}

// controllerRace returns the first race in the controller's log as an error.
func (c *Cluster) controllerRace() error {
	log, err := os.ReadFile(filepath.Join(c.Dir, "yurtgate-sync.log"))
	if _, report, found := bytes.Cut(log, []byte("WARNING: DATA RACE")); found {
		report, _, _ = bytes.Cut(report, []byte("=========="))
		return fmt.Errorf("data race in yurtgate-sync:%s", report)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
