package build

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

var (
	chartName    = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)
	chartVersion = regexp.MustCompile(`^([\w^~<>=*][\w.+^~<>=*|, -]*)?$`)
)

// pull fetches a chart and returns its archive, or "" if the chart is left out.
func (j *job) pull(chart types.HelmChart) (string, error) {
	switch {
	case chart.Repo == "":
		return "", errors.New("it has no repo, and does not lie in the chartHome")
	case !chartName.MatchString(chart.Name), !chartVersion.MatchString(chart.Version):
		return "", j.note(refusef("%q at version %q is not a plain chart", chart.Name, chart.Version))
	}
	if ok, err := j.mayFetch("the chart "+chart.Name+" of", chart.Repo); !ok {
		return "", err
	}
	into, err := os.MkdirTemp("", "")
	if err != nil {
		return "", err
	}
	if chart.Devel {
		chart.Version = cmp.Or(chart.Version, ">0.0.0-0")
	}
	repository := strings.TrimSuffix(chart.Repo, "/") + "/"
	if protocolOf(repository) == "oci" {
		_, err = j.helm("pull", "--destination="+into, "--version="+chart.Version, "--", repository+chart.Name)
	} else {
		err = j.pullFromIndex(repository, chart, filepath.Join(into, "chart.tgz"))
	}
	archives, _ := os.ReadDir(into) // We made it.
	if err != nil || len(archives) != 1 {
		return "", cmp.Or(err, errors.New("it was not fetched"))
	}
	return filepath.Join(into, archives[0].Name()), nil
}

// pullFromIndex downloads a chart from an HTTP repository. Helm would follow an index or a redirect to any protocol.
func (j *job) pullFromIndex(repository string, chart types.HelmChart, into string) error {
	var index struct {
		Entries map[string][]struct {
			Version string   `json:"version"`
			URLs    []string `json:"urls"`
		} `json:"entries"`
	}
	text, err := download(repository + "index.yaml")
	if err != nil {
		return err
	}
	wanted, err := semver.NewConstraint(cmp.Or(chart.Version, "*"))
	if err = cmp.Or(err, yaml.Unmarshal(text, &index)); err != nil {
		return err
	}
	var newest *semver.Version
	address := ""
	for _, entry := range index.Entries[chart.Name] {
		v, err := semver.NewVersion(entry.Version)
		if err == nil && wanted.Check(v) && len(entry.URLs) > 0 && (newest == nil || v.GreaterThan(newest)) {
			newest = v
			address = entry.URLs[0]
		}
	}
	if newest == nil {
		return fmt.Errorf("its repository has no version %q of it", chart.Version)
	}
	archive, err := url.Parse(repository)
	if err == nil {
		archive, err = archive.Parse(address)
	}
	if err == nil {
		text, err = download(archive.String())
	}
	if err != nil {
		return err
	}
	return write(into, text)
}

// download goes through guardHTTP.
func download(address string) ([]byte, error) {
	response, err := http.Get(address)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", WithoutCredentials(address), response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, sandbox.MaxOutputBytes))
}

// inArchive returns a file at the top of a packaged chart, or nil. Helm reports what is wrong with the archive.
func inArchive(archive []byte, name string) []byte {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if err != nil {
			return nil
		}
		if _, rest, _ := strings.Cut(header.Name, "/"); rest == name {
			text, _ := io.ReadAll(io.LimitReader(entries, maxTextBytes))
			return text
		}
	}
}
