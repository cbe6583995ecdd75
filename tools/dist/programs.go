package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

func (r release) programArchive(p platform) string {
	extension := "tar.gz"
	if p.os == "windows" {
		extension = "zip"
	}
	return fmt.Sprintf("yurtgate_%s_%s_%s.%s", r.version, p.os, p.arch, extension)
}

func (p platform) executable(program string) string {
	if p.os == "windows" {
		return program + ".exe"
	}
	return program
}

func (r release) archivePrograms() error {
	for _, p := range r.platforms {
		programs := []string{cli, controller}
		write := writeTarGz
		if p.os == "windows" {
			programs = []string{cli}
			write = writeZip
		}
		files := contents{}
		for _, program := range programs {
			binary, err := r.build(p, program)
			if err != nil {
				return err
			}
			files[p.executable(program)] = binary
		}
		if err := r.create(r.programArchive(p), files, write); err != nil {
			return err
		}
	}
	return nil
}

// build returns the path of a static binary.
func (r release) build(p platform, program string) (string, error) {
	binary := filepath.Join(r.scratch, p.os+"-"+p.arch, p.executable(program))
	if r.binaries[binary] {
		return binary, nil
	}
	r.binaries[binary] = true
	log.Printf("building %s for %s/%s", program, p.os, p.arch)
	overlay, err := r.installerOverlay()
	if err != nil {
		return "", err
	}
	cmd := r.command("go", "build", "-trimpath", "-ldflags", "-s -w", "-overlay", overlay, "-o", binary, "./cmd/"+program)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	return binary, cmd.Run()
}

// installerOverlay has the command line embed a Deployment that names the released image.
func (r release) installerOverlay() (string, error) {
	const name = "deploy/base/controller.yaml"
	replacement := filepath.Join(r.scratch, "controller.yaml")
	overlay := filepath.Join(r.scratch, "overlay.json")
	if err := r.nameRegistry(filepath.Join(r.root, name), replacement); err != nil {
		return "", err
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{name: replacement}})
	if err != nil {
		return "", err
	}
	return overlay, os.WriteFile(overlay, text, 0o644)
}

var bareImage = regexp.MustCompile(`(?m)^(\s*(?:image|repository): )(yurtgate(?:-sync)?(?::\S+)?)$`)

// nameRegistry copies a file, and puts the registry before our images' names. The checkout names none, so that a fork needs no edit.
func (r release) nameRegistry(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if !bareImage.Match(text) {
		return fmt.Errorf("%s names none of our images", from)
	}
	if r.registry != "" {
		text = bareImage.ReplaceAll(text, []byte("${1}"+r.registry+"/${2}"))
	}
	return os.WriteFile(to, text, 0o644)
}
