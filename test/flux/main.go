// Command flux reconciles Flux Kustomizations once, with the libraries that kustomize-controller uses for it.
// It is a module of its own, since those need newer k8s.io modules than Gatekeeper does.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/fluxcd/pkg/apis/kustomize"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// kustomization has the fields of Flux's type that are acted on.
type kustomization struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		DependsOn          []struct{ Name string }
		Path               string
		Prune, Force, Wait bool
		Timeout            *metav1.Duration
		HealthCheckExprs   []kustomize.CustomHealthCheck
	}
}

var (
	inventories = flag.String("inventories", "", "the folder that remembers what each Kustomization applied")
	before29    = flag.Bool("before-2.9", false, "forget an object whose prune has failed, as Flux did before 2.9")
)

func main() {
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	if err := run(context.Background(), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// run takes the Kustomizations of the files in order, and stops at the first that fails. Paths start at the working folder.
func run(ctx context.Context, files []string) error {
	var ready []string
	for _, file := range files {
		kustomizations, err := read(file)
		if err != nil {
			return err
		}
		for _, k := range kustomizations {
			for _, dependency := range k.Spec.DependsOn {
				if !slices.Contains(ready, dependency.Name) {
					return fmt.Errorf("%s depends on %s, which does not come before it", k.Name, dependency.Name)
				}
			}
			if err := reconcile(ctx, k); err != nil {
				return fmt.Errorf("%s: %w", k.Name, err)
			}
			ready = append(ready, k.Name)
		}
	}
	return nil
}

func read(path string) (kustomizations []kustomization, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := yaml.NewYAMLToJSONDecoder(file); ; {
		var k kustomization
		if err := decoder.Decode(&k); errors.Is(err, io.EOF) {
			return kustomizations, nil
		} else if err != nil {
			return nil, err
		}
		kustomizations = append(kustomizations, k)
	}
}
