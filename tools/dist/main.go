// Command dist builds a release into dist/: an archive per platform, the pack, an image of each program, and checksums.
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
)

const (
	cli        = "yurtgate"
	controller = "yurtgate-sync"
)

type platform struct{ os, arch string }

// release is one run's folders and version.
type release struct {
	root, out, scratch, version string
}

func main() {
	root := flag.String("root", ".", "the checkout")
	list := flag.String("platforms", "linux/amd64", "os/arch pairs, separated by commas")
	flag.Parse()
	var platforms []platform
	for pair := range strings.SplitSeq(*list, ",") {
		goos, arch, _ := strings.Cut(pair, "/")
		platforms = append(platforms, platform{goos, arch})
	}
	if err := run(*root, platforms); err != nil {
		log.Fatal(err)
	}
}

func run(root string, platforms []platform) (err error) {
	r := release{root: root, out: filepath.Join(root, "dist")}
	if r.version, err = packVersion(root); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "yurtgate-dist-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	if err := os.RemoveAll(r.out); err != nil {
		return err
	}
	if err := os.Mkdir(r.out, 0o755); err != nil {
		return err
	}

	for _, p := range platforms {
		log.Printf("building for %s/%s", p.os, p.arch)
		if err := r.archivePrograms(p); err != nil {
			return err
		}
	}
	if err := r.archivePack(); err != nil {
		return err
	}
	for _, program := range []string{cli, controller} {
		binaries := map[string]string{}
		for _, p := range platforms {
			if p.os == "windows" {
				continue
			}
			if binaries[p.arch], err = r.build(platform{"linux", p.arch}, program); err != nil {
				return err
			}
		}
		if err := r.archiveImage(program, binaries); err != nil {
			return err
		}
	}
	return r.writeChecksums()
}

// packVersion reads the version off a generated template, since this module cannot import the main one's.
func packVersion(root string) (string, error) {
	text, err := os.ReadFile(filepath.Join(root, "templates", "pool-occupied.yaml"))
	if err != nil {
		return "", err
	}
	_, rest, found := strings.Cut(string(text), "metadata.gatekeeper.sh/version: ")
	if !found {
		return "", fmt.Errorf("the templates in %s have no version", root)
	}
	version, _, _ := strings.Cut(rest, "\n")
	return version, nil
}

// build returns the path of a static binary.
func (r release) build(p platform, program string) (string, error) {
	binary := filepath.Join(r.scratch, p.os+"-"+p.arch, program)
	if p.os == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", binary, "./cmd/"+program)
	cmd.Dir, cmd.Stderr = r.root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	return binary, cmd.Run()
}

func (r release) writeChecksums() error {
	entries, err := os.ReadDir(r.out)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(r.out, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), sums, 0o644)
}
