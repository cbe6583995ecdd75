package rejoin

import (
	"context"

	"al.essio.dev/pkg/shellescape"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apiserver/pkg/authentication/user"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// GrantCommands returns the lines that let the pool's tokens read it, or none if they are known to have that right.
// yurtadm join needs it, and OpenYurt's charts do not grant it.
func (t Target) GrantCommands(ctx context.Context, cluster client.Writer) []string {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		Groups: append(TokenGroups(t.Pool), bootstrapapi.BootstrapDefaultGroup, user.AllAuthenticated),
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: "get", Group: names.PoolGroup, Resource: names.PoolResource, Name: t.Pool,
		},
	}}
	if err := cluster.Create(ctx, review); err == nil && review.Status.Allowed {
		return nil
	}
	role := "yurtadm-join-" + t.Pool
	resource := names.PoolResource + "." + names.PoolGroup
	return []string{
		shellescape.QuoteCommand([]string{
			"kubectl", "create", "clusterrole", role, "--verb=get", "--resource=" + resource, "--resource-name=" + t.Pool,
		}),
		shellescape.QuoteCommand([]string{
			"kubectl", "create", "clusterrolebinding", role, "--clusterrole=" + role, "--group=" + poolGroup(t.Pool),
		}),
	}
}
