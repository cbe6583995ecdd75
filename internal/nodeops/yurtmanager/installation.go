// Package yurtmanager knows which OpenYurt a cluster runs, and reads what its conversion controller reports.
package yurtmanager

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Release is the minor number of an OpenYurt 1.x.
type Release int

// The releases at which the behaviour changes.
const (
	V14 Release = 4
	V15 Release = 5
	V16 Release = 6
	V17 Release = 7
)

const manager = "yurt-manager"

var versionPattern = regexp.MustCompile(`^v?1\.(\d{1,3})(?:$|[.+-])`)

// ParseRelease reads a version such as 1.6 or v1.6.1.
func ParseRelease(version string) (Release, error) {
	match := versionPattern.FindStringSubmatch(version)
	if match == nil {
		return 0, fmt.Errorf("%q is not an OpenYurt version such as 1.6", version)
	}
	minor, err := strconv.Atoi(match[1])
	if err != nil || Release(minor) < V14 {
		return 0, fmt.Errorf("OpenYurt %s is not supported: it must be %s or later", version, V14)
	}
	return Release(minor), nil
}

// ReleaseOf reads the release off an image's tag.
func ReleaseOf(image string) (Release, error) {
	name, _, _ := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(path.Base(name), ":")
	return ParseRelease(tag)
}

func (r Release) String() string { return fmt.Sprintf("1.%d", int(r)) }

// Converts is true where a conversion controller runs. It alone may change a node's
// role there, and only there may a node leave its pool.
func (r Release) Converts() bool { return r >= V17 }

// Installation is the OpenYurt of one cluster.
type Installation struct {
	Release Release
	// Evidence says where Release comes from.
	Evidence  string
	Namespace string
	// Repository is what precedes the last slash of OpenYurt's images.
	Repository string
}

// Detect fills in what version and namespace leave empty, from yurt-manager's
// Deployment or else from the version that NodePools are stored in.
func Detect(ctx context.Context, cluster client.Reader, version, namespace, storedVersion string) (Installation, error) {
	var managers appsv1.DeploymentList
	byName := client.MatchingLabels{"app.kubernetes.io/name": manager}
	if err := cluster.List(ctx, &managers, client.InNamespace(namespace), byName); err != nil {
		return Installation{}, fmt.Errorf("look for %s: %w", manager, err)
	}
	if len(managers.Items) > 1 {
		return Installation{}, fmt.Errorf("found %d Deployments of %s: choose one with --openyurt-namespace", len(managers.Items), manager)
	}
	var image string
	for _, found := range managers.Items {
		namespace = found.Namespace
		image = found.Spec.Template.Spec.Containers[0].Image
	}
	installation, err := identify(version, image, storedVersion)
	installation.Namespace = cmp.Or(namespace, metav1.NamespaceSystem)
	return installation, err
}

func identify(version, managerImage, storedVersion string) (found Installation, err error) {
	found.Repository = "openyurt"
	if strings.Contains(managerImage, "/") {
		found.Repository = path.Dir(managerImage)
	}
	if version != "" {
		found.Evidence = "--openyurt-version"
		found.Release, err = ParseRelease(version)
		return found, err
	}
	found.Release, err = ReleaseOf(managerImage)
	if err == nil {
		found.Evidence = "the image " + managerImage
		return found, nil
	}
	// 1.4 to 1.6 store the same version, and 1.6's way works for all three.
	release, known := map[string]Release{"v1beta1": V16, "v1beta2": V17}[storedVersion]
	if !known {
		return found, fmt.Errorf("NodePools are stored as %s, which fits no supported OpenYurt: pass --openyurt-version", storedVersion)
	}
	found.Release = release
	found.Evidence = "NodePools stored as " + storedVersion
	return found, nil
}

// ServantImage is node-servant at the last patch of a release.
func (i Installation) ServantImage(release Release) string {
	patch := map[Release]int{V14: 4, V15: 1, V16: 1}[release]
	return fmt.Sprintf("%s/node-servant:v%s.%d", i.Repository, release, patch)
}
