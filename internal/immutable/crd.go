package immutable

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/source/input"
)

// Annotations of a CRD.
const (
	// FieldsAnnotation holds a YAML list of paths, or of entries like a constraint's.
	FieldsAnnotation = "yurtgate.io/immutable-fields"
	// DryRunAnnotation sets the constraint's clusterAPIDryRun.
	DryRunAnnotation = "yurtgate.io/cluster-api-dry-run"
)

// SourcesIn gives the CRDs among some objects.
func SourcesIn(objects []input.Object) ([]Source, error) {
	var sources []Source
	for _, object := range objects {
		if object.Kind != "CustomResourceDefinition" {
			continue
		}
		crd := &apiextensionsv1.CustomResourceDefinition{}
		err := json.Unmarshal(object.JSON, crd)
		if want := apiextensionsv1.SchemeGroupVersion.String(); object.APIVersion != want {
			err = fmt.Errorf("the CRD is %s, and only %s is read", object.APIVersion, want)
		}
		if err != nil {
			return nil, &input.Error{File: object.File, Line: object.Line, Cause: err}
		}
		sources = append(sources, Source{CRD: crd})
	}
	return sources, nil
}

func (t *Target) readAnnotations() (fields []Field, err error) {
	if text, ok := t.CRD.Annotations[DryRunAnnotation]; ok {
		if t.ClusterAPIDryRun, err = strconv.ParseBool(text); err != nil {
			return nil, fmt.Errorf("annotation %s is true or false, not %q", DryRunAnnotation, text)
		}
	}
	if text, ok := t.CRD.Annotations[FieldsAnnotation]; ok {
		if fields, err = parseFieldList(text); err != nil {
			return nil, fmt.Errorf("annotation %s: %w", FieldsAnnotation, err)
		}
	}
	return fields, nil
}

func parseFieldList(text string) ([]Field, error) {
	var entries []json.RawMessage
	if err := yaml.UnmarshalStrict([]byte(text), &entries); err != nil {
		return nil, fmt.Errorf(`expected a YAML list such as "[spec.a, spec.b]": %w`, err)
	}
	if len(entries) == 0 {
		return nil, errors.New("it lists no fields")
	}
	fields := make([]Field, len(entries))
	for i, entry := range entries {
		var into any = &fields[i]
		if entry[0] == '"' {
			into = &fields[i].Path
		}
		decoder := json.NewDecoder(bytes.NewReader(entry))
		decoder.DisallowUnknownFields()
		err := cmp.Or(decoder.Decode(into), fields[i].validate())
		if err == nil && fields[i].Path == nil {
			err = errors.New("it has no path")
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return fields, nil
}

// FormatFieldList gives the value of FieldsAnnotation for some fields.
func FormatFieldList(fields []Field) (string, error) {
	text, err := yaml.Marshal(fields)
	return string(text), err
}
