// Command dist builds a release into dist/. It publishes nothing.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	cli        = "yurtgate"
	controller = "yurtgate-sync"
)

type platform struct{ os, arch string }

// release is one run's settings and folders.
type release struct {
	root, version, repository, registry string
	platforms                           []platform

	out, scratch string
	// time is the commit's, so that a build can be repeated.
	time time.Time
	// binaries are those that have been built, by path.
	binaries map[string]bool
}

func main() {
	r := release{binaries: map[string]bool{}}
	flag.StringVar(&r.root, "root", ".", "the checkout")
	flag.StringVar(&r.version, "version", "", "its version")
	flag.StringVar(&r.repository, "repository", "", "OWNER/NAME on GitHub, which links point to")
	flag.StringVar(&r.registry, "registry", "", "where the images will be, if the command line and the chart are to know")
	list := flag.String("platforms", "linux/amd64", "os/arch pairs, separated by commas")
	flag.Parse()
	if r.version == "" || r.repository == "" {
		log.Fatal("-version and -repository are required")
	}
	for pair := range strings.SplitSeq(*list, ",") {
		goos, arch, _ := strings.Cut(pair, "/")
		r.platforms = append(r.platforms, platform{goos, arch})
	}
	if err := r.run(); err != nil {
		log.Fatal(err)
	}
}

func (r release) run() (err error) {
	if r.root, err = filepath.Abs(r.root); err != nil {
		return err
	}
	committed, err := r.command("git", "log", "-1", "--format=%cI").Output()
	if err != nil {
		return err
	}
	if r.time, err = time.Parse(time.RFC3339, strings.TrimSpace(string(committed))); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "yurtgate-dist-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	r.out = filepath.Join(r.root, "dist")
	r.time = r.time.UTC()
	if err := os.RemoveAll(r.out); err != nil {
		return err
	}
	if err := os.Mkdir(r.out, 0o755); err != nil {
		return err
	}
	for _, step := range []func() error{
		r.archivePack, r.archiveCatalog, r.packageChart, r.archivePrograms, r.archiveImages,
		r.writeSBOM, r.writeKrewManifest, r.writeChecksums,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r release) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.root
	cmd.Stderr = os.Stderr
	return cmd
}

func (r release) homepage() string { return "https://github.com/" + r.repository }

// page is the address of a file of the checkout, as it is at the release's tag.
func (r release) page(name string) string { return r.homepage() + "/blob/v" + r.version + "/" + name }

func (r release) checksum(name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(r.out, name))
	return fmt.Sprintf("%x", sha256.Sum256(content)), err
}

func (r release) writeChecksums() error {
	entries, err := os.ReadDir(r.out)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		sum, err := r.checksum(entry.Name())
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%s  %s\n", sum, entry.Name())
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), sums, 0o644)
}
