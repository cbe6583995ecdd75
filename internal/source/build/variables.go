package build

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/fluxcd/pkg/envsubst"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// substitute works on each document as YAML, as Flux does, so that a variable can become a number or a boolean.
// One without a value stays as ${NAME}, and the document says so.
func (v *Variables) substitute(documents []document) error {
	for i, d := range documents {
		if !bytes.ContainsRune(d.Text, '$') {
			continue
		}
		var head metav1.PartialObjectMetadata
		_ = json.Unmarshal(d.Text, &head) // The reader reports a fault.
		if head.Labels[v.OptOut.Key] == v.OptOut.Value || head.Annotations[v.OptOut.Key] == v.OptOut.Value {
			continue
		}
		text, err := yaml.JSONToYAML(d.Text)
		if err == nil {
			text, documents[i].Unset, err = v.evaluate(string(text))
		}
		if err == nil {
			documents[i].Text, err = yaml.YAMLToJSON(text)
		}
		if err != nil {
			return fmt.Errorf("substituting the variables of %s %s: %w", head.Kind, head.Name, err)
		}
	}
	return nil
}

func (v *Variables) evaluate(text string) (result []byte, unset []string, err error) {
	for {
		missing := ""
		result, err := envsubst.Eval(text, func(name string) (string, bool) {
			value, isKnown := v.Known[name]
			if !slices.Contains(unset, name) && (slices.Contains(v.Unknown, name) || !isKnown && v.Open) {
				unset = append(unset, name)
			}
			missing = ""
			if slices.Contains(unset, name) {
				return "${" + name + "}", true
			} else if !isKnown {
				missing = name
			}
			return value, isKnown
		})
		if err == nil || missing == "" {
			return []byte(result), unset, err
		}
		// It stopped at a variable that has no default either.
		unset = append(unset, missing)
	}
}
