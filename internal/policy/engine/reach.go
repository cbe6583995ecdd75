package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	regoschema "github.com/open-policy-agent/frameworks/constraint/pkg/client/drivers/rego/schema"
	celschema "github.com/open-policy-agent/gatekeeper/v3/pkg/drivers/k8scel/schema"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// analysisTime bounds a partial evaluation. One that does not end proves nothing.
const analysisTime = 5 * time.Second

// auditReview is what a template gets in an audit, with all that the object decides left unknown.
const auditReview = `{
	"operation": input.audit.operation, "oldObject": input.audit.oldObject, "userInfo": input.audit.userInfo,
	"subResource": input.audit.subResource, "object": input.review.object, "kind": input.review.kind,
	"name": input.review.name, "namespace": input.review.namespace, "namespaceObject": input.review.namespaceObject,
}`

var (
	reviewRef       = ast.MustParseRef("input.review")
	mentionsRequest = regexp.MustCompile(`operation|oldObject|userInfo|subResource`)
	// In CEL a match condition says when a rule applies, and a validation when it is content.
	celAppliesToRequests = regexp.MustCompile(`^[^|]*(request\.operation\s*(==|in)\s*\[?\s*["']\w|oldObject\s*!=\s*null)[^|]*$`)
	celContentInAudit    = regexp.MustCompile(`^[\s(]*(request\.operation\s*!=\s*["']\w+["']|` +
		`!\(request\.operation\s*==\s*["']\w+["']|oldObject\s*==\s*null)[\s)]*(\|\||$)`)
)

// NeedsARequest reports whether a constraint can find nothing without an operation, an old object or a user, which an audit lacks.
func NeedsARequest(ctx context.Context, c *pack.Constraint) bool {
	if declared := c.Template.Annotations[policy.AdmissionOnlyAnnotation]; declared != "" || c.Template.Shipped {
		return declared == "true"
	}
	if len(c.Template.Spec.Targets) == 0 || !mentionsRequest.Match(c.Template.Origin.JSON) {
		return false
	}
	if source, err := celschema.GetSourceFromTemplate(c.Template.ConstraintTemplate); err == nil {
		needsRequest := func(m celschema.MatchCondition) bool { return celAppliesToRequests.MatchString(m.Expression) }
		mayFailInAudit := func(v celschema.Validation) bool { return !celContentInAudit.MatchString(v.Expression) }
		return slices.ContainsFunc(source.MatchConditions, needsRequest) || !slices.ContainsFunc(source.Validations, mayFailInAudit)
	}
	ctx, cancel := context.WithTimeout(ctx, analysisTime)
	defer cancel()
	// A rule that its parameters have switched off finds nothing in a request either.
	return cannotFire(ctx, c, auditReview) && !cannotFire(ctx, c, "input.review")
}

// cannotFire evaluates a constraint as far as it can with a review in place of input.review,
// and sees whether any way to a violation is left.
func cannotFire(ctx context.Context, c *pack.Constraint, review string) bool {
	source, err := regoschema.GetSource(c.Template.Spec.Targets[0].Code[0])
	if err != nil {
		return false
	}
	syntax := ast.RegoV0
	if source.Version == "v1" {
		syntax = ast.RegoV1
	}
	parameters, _, _ := unstructured.NestedMap(c.Object, "spec", "parameters")
	options := []func(*rego.Rego){
		rego.SetRegoVersion(syntax), rego.Unknowns([]string{"input.review", "data.inventory"}),
		rego.Input(map[string]any{
			"parameters": parameters,
			"audit":      map[string]any{"operation": "", "subResource": "", "oldObject": nil, "userInfo": struct{}{}},
		}),
	}
	for i, text := range append([]string{source.Rego}, source.Libs...) {
		module, err := ast.ParseModuleWithOpts(fmt.Sprintf("%d.rego", i), text, ast.ParserOptions{RegoVersion: syntax})
		if err != nil {
			return false
		}
		substitute(module, ast.MustParseTerm(review))
		options = append(options, rego.ParsedModule(module))
		if i == 0 {
			options = append(options, rego.Query(fmt.Sprintf("%s.violation[v]", module.Package.Path)))
		}
	}
	left, err := rego.New(options...).Partial(ctx)
	return err == nil && len(left.Queries) == 0
}

// substitute replaces input.review in a module with the review. If it were given as input, partial evaluation would
// treat all of it as unknown wherever a rule passes it to a function.
func substitute(module *ast.Module, review *ast.Term) {
	ast.WalkTerms(module, func(term *ast.Term) bool {
		if call, isCall := term.Value.(ast.Call); isCall && len(call) == 4 && call[0].Equal(ast.NewTerm(ast.ObjectGet.Ref())) {
			if path := pathOf(call[1], call[2]); len(path) == len(reviewRef)+1 && path.HasPrefix(reviewRef) {
				if field := review.Get(path[len(reviewRef)]); field != nil && strings.HasPrefix(field.String(), "input.audit.") {
					term.Value = field.Copy().Value
					return true
				}
			}
		}
		ref, isRef := term.Value.(ast.Ref)
		if !isRef || !ref.HasPrefix(reviewRef) {
			return false
		}
		if rest := ref[len(reviewRef):]; len(rest) == 0 {
			term.Value = review.Copy().Value
		} else if field := review.Get(rest[0]); field != nil {
			term.Value = field.Value.(ast.Ref).Concat(rest[1:])
		}
		return true
	})
}

// pathOf joins the first two arguments of object.get, which partial evaluation does not look into.
func pathOf(object, key *ast.Term) ast.Ref {
	path, isRef := object.Value.(ast.Ref)
	if name, isVar := object.Value.(ast.Var); isVar {
		path = ast.Ref{ast.NewTerm(name)}
		isRef = true
	}
	if !isRef {
		return nil
	}
	if keys, isArray := key.Value.(*ast.Array); isArray {
		keys.Foreach(func(key *ast.Term) { path = path.Append(key) })
		return path
	}
	return path.Append(key)
}
