package build

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/test/files"
)

// The oracle is the system: whatever is read through the tree must be a file that lies in the work tree.
func FuzzOnlyTheWorkTreeIsRead(f *testing.F) {
	for _, seed := range [][3]string{
		{"in.txt", "", ""}, {"../outside/secret", "", ""}, {"a/secret", "../outside", ""}, {"a", "b", "../outside/secret"},
		{"a", "TOP/../outside/secret", ""}, {"a/config", ".git", ""}, {".GIT/config", "", ""}, {"a/../secret", "../outside/deep", ""},
		{"a", "b/../secret", "../outside/deep"}, {"a", "a", ""}, {"../repository-2/secret", "", ""},
		{"a/repository/in.txt", "..", ""}, {"a", "/dev/stdin", ""},
	} {
		f.Add(seed[0], seed[1], seed[2])
	}
	f.Fuzz(func(t *testing.T, path, first, second string) {
		around := files.Temporary(t, files.Folder{
			"repository/in.txt": "inside", "repository/.git/config": "secret",
			"outside/secret": "secret", "outside/deep/x": "secret", "repository-2/secret": "secret",
		})
		top := filepath.Join(around, "repository")
		inPlace := strings.NewReplacer("TOP", top).Replace
		_ = os.Symlink(inPlace(first), filepath.Join(top, "a")) // Not every text can be a link's target.
		_ = os.Symlink(inPlace(second), filepath.Join(top, "b"))
		tree := &Tree{Top: top, Paths: []Path{{".", top}}}
		resolved, err := tree.ResolveFrom(top, below(top, inPlace(path)))
		if err != nil {
			return
		}
		if text, err := tree.ReadFile(resolved); err == nil {
			assert.Equal(t, "inside", string(text))
		}
	})
}

// The oracle is Kustomize itself, with a git that only notes its arguments.
func FuzzGitIsGivenNoFlag(f *testing.F) {
	for _, seed := range []string{
		"base", "ssh://git@host/org/repo//dir?ref=v1.0", "git@host:org/repo?version=release/1", "github.com/org/repo", "GIT::ssh://host/org/repo",
		"ssh://host/o/r?ref=--upload-pack=x", "ssh://host/o/r?ref=%2d-x",
		"ssh://host/o/r?ref=a&ref=-b", "ssh://host/o/r?x=;&version=-b", "ssh://-oX=y/o/r",
		"ssh://%2doX/o/r", "user@-host:o/r", "file:///o/r", "ext::sh -c x", "-x@host:o/r",
		"team@east/base", "ſsh://host/o/r", "GitHub.com:o/r?ref=-x", "./git@host:o/r",
	} {
		f.Add(seed)
	}
	bin := f.TempDir()
	log := filepath.Join(bin, "arguments")
	require.NoError(f, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nprintf '%s\\0' \"$@\" >>"+log), 0o700))
	f.Setenv("PATH", bin)
	kustomizesOwn := []string{"--depth=1", "--init", "--recursive"}

	f.Fuzz(func(t *testing.T, reference string) {
		isRemote := protocolOf(reference) != ""
		if !isRemote {
			reference = asPath(reference)
		}
		// Kustomize would ask a web server first, and git is given the same for ssh.
		if address, err := url.Parse(reference); isRemote &&
			((Network{}).check(reference) != nil || err == nil && strings.HasPrefix(address.Scheme, "http")) {
			return
		}
		text, err := yaml.Marshal(types.Kustomization{Components: []string{reference}})
		if err != nil {
			return
		}
		require.NoError(t, os.WriteFile(log, nil, 0o600))
		t.Setenv("TMPDIR", t.TempDir())
		_, _ = krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(),
			files.Temporary(t, files.Folder{"kustomization.yaml": string(text)}))

		arguments, err := os.ReadFile(log)
		require.NoError(t, err)
		assert.True(t, isRemote || len(arguments) == 0, "git was run for a path")
		for argument := range strings.SplitSeq(string(arguments), "\x00") {
			assert.True(t, !strings.HasPrefix(argument, "-") || slices.Contains(kustomizesOwn, argument), argument)
			assert.NotRegexp(t, `^(file://|\w+::)|://-|@-`, argument)
		}
	})
}

func FuzzHelmIsGivenOnlyOurFlags(f *testing.F) {
	f.Add("release", "edge", "v1.30.0", "apps/v1", "a.b")
	f.Add("--output-dir=x", "--enable-dns", "-x", "a,--b", "a=/etc/passwd,b")
	f.Add("{{ env }}", "a b", "1\n--x", "", `a\,b`)
	ours := []string{
		"--skip-schema-validation", "--is-upgrade", "--namespace", "--kube-version",
		"--api-versions", "--include-crds", "--no-hooks", "--skip-tests",
	}
	f.Fuzz(func(t *testing.T, release, namespace, kubeVersion, apiVersion, key string) {
		if flags, err := (Chart{Release: release, Namespace: namespace}).flags(Capabilities{kubeVersion, []string{apiVersion}}); err == nil {
			assert.NotRegexp(t, `^-|[{}\s]`, release)
			for _, flag := range flags {
				name, _, _ := strings.Cut(flag, "=")
				assert.Contains(t, ours, name)
			}
		}
		flag, err := Setting{Key: key, File: "file"}.flag(func(Values) (string, error) { return "copy", nil })
		if err == nil {
			// Helm reads a file for whatever follows each "=".
			assert.Equal(t, []string{"copy"}, strings.Split(strings.TrimPrefix(flag, "--set-file="), "=")[1:])
		}
	})
}
