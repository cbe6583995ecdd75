package testcluster

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// raceFlag builds the controller with the race detector if the tests have it: its goroutines are the ones that matter.
func raceFlag() string {
	info, ok := debug.ReadBuildInfo()
	return fmt.Sprint("-race=", ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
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
