package rulegen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/policy/fixture"
	"github.com/yurtgate/yurtgate/internal/source/input"
)

var notSlug = regexp.MustCompile(`[^a-z0-9]+`)

// The part of gator's Suite format that we use; gator's own types print their zero values.
type (
	suite struct {
		metav1.TypeMeta `json:",inline"`
		Tests           []suiteTest `json:"tests"`
	}
	suiteTest struct {
		Name       string      `json:"name"`
		Template   string      `json:"template"`
		Constraint string      `json:"constraint"`
		Cases      []suiteCase `json:"cases"`
	}
	suiteCase struct {
		Name       string      `json:"name"`
		Object     string      `json:"object"`
		Inventory  []string    `json:"inventory,omitempty"`
		Assertions []assertion `json:"assertions"`
	}
	assertion struct {
		Violations int    `json:"violations"`
		Message    string `json:"message,omitempty"`
	}
)

// suiteFolder collects a suite's files. Cases with equal records or constraints share one file.
type suiteFolder struct {
	files map[string][]byte
	named map[string]string
}

// Suite returns the files of a gator suite that runs some cases against the template at a relative path.
func Suite(id, template string, cases []fixture.Case) (map[string][]byte, error) {
	folder := suiteFolder{files: map[string][]byte{}, named: map[string]string{}}
	s := suite{TypeMeta: metav1.TypeMeta{APIVersion: "test.gatekeeper.sh/v1alpha1", Kind: "Suite"}}
	for _, c := range cases {
		entry, constraint, err := folder.addCase(c)
		if err != nil {
			return nil, &input.Error{Line: c.Line, Cause: err}
		}
		i := slices.IndexFunc(s.Tests, func(t suiteTest) bool { return t.Constraint == constraint })
		if i < 0 {
			i = len(s.Tests)
			s.Tests = append(s.Tests, suiteTest{Name: fmt.Sprintf("%s-%d", id, i+1), Template: template, Constraint: constraint})
		}
		s.Tests[i].Cases = append(s.Tests[i].Cases, entry)
	}
	text, err := yaml.Marshal(s)
	folder.files["suite.yaml"] = text
	return folder.files, err
}

func (f *suiteFolder) addCase(c fixture.Case) (entry suiteCase, constraint string, err error) {
	slug := strings.Trim(notSlug.ReplaceAllString(strings.ToLower(c.Name), "-"), "-")
	if slug == "" {
		slug = fmt.Sprint("line-", c.Line)
	}
	entry = suiteCase{Name: slug, Assertions: []assertion{{Violations: len(c.Violations)}}}
	for _, v := range c.Violations {
		entry.Assertions = append(entry.Assertions, assertion{Violations: 1, Message: "^" + regexp.QuoteMeta(v.Message) + "$"})
	}
	subject := c.Object
	if c.Request != nil {
		review := admissionv1.AdmissionReview{Request: c.Request}
		review.SetGroupVersionKind(admissionv1.SchemeGroupVersion.WithKind("AdmissionReview"))
		if subject, err = json.Marshal(review); err != nil {
			return entry, "", err
		}
	}
	if entry.Object, err = f.add("objects", slug, subject); err != nil {
		return entry, "", err
	}
	if cached := slices.Concat(c.Records, c.Inventory); len(cached) > 0 {
		inventory, err := f.add("records", slug, cached...)
		if err != nil {
			return entry, "", err
		}
		entry.Inventory = []string{inventory}
	}
	constraint, err = f.add("constraints", slug, c.Constraint)
	return entry, constraint, err
}

func (f *suiteFolder) add(folder, slug string, objects ...[]byte) (string, error) {
	documents := make([][]byte, len(objects))
	for i, object := range objects {
		var err error
		if documents[i], err = yaml.JSONToYAML(object); err != nil {
			return "", err
		}
	}
	text := bytes.Join(documents, []byte("---\n"))
	if name, ok := f.named[string(text)]; ok {
		return name, nil
	}
	name := path.Join(folder, slug+".yaml")
	if f.files[name] != nil {
		return "", fmt.Errorf("two cases are named %s", slug)
	}
	f.files[name] = text
	f.named[string(text)] = name
	return name, nil
}
