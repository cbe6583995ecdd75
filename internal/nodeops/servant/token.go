package servant

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	bootstraputil "k8s.io/cluster-bootstrap/token/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
)

const clockSkew = 5 * time.Minute

// tokenID is the token's public half. Deriving it lets a later run find the token without listing Secrets.
func tokenID(node *corev1.Node) string { return fingerprint(node)[:bootstrapapi.BootstrapTokenIDBytes] }

func tokenName(node *corev1.Node) string {
	return bootstraputil.BootstrapTokenSecretName(tokenID(node))
}

// newToken returns a bootstrap token that expires by itself, should the process be killed.
func newToken(node *corev1.Node, pool string, neededUntil time.Time) (*corev1.Secret, error) {
	random, err := bootstraputil.GenerateBootstrapToken()
	if err != nil {
		return nil, err
	}
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: tokenName(node), Namespace: namespace, Labels: labelsFor(node)},
		Type:       bootstrapapi.SecretTypeBootstrapToken,
		StringData: map[string]string{
			bootstrapapi.BootstrapTokenIDKey:               tokenID(node),
			bootstrapapi.BootstrapTokenSecretKey:           random[len(random)-bootstrapapi.BootstrapTokenSecretBytes:],
			bootstrapapi.BootstrapTokenExpirationKey:       neededUntil.Add(clockSkew).UTC().Format(time.RFC3339),
			bootstrapapi.BootstrapTokenUsageAuthentication: "true",
			bootstrapapi.BootstrapTokenExtraGroupsKey:      strings.Join(rejoin.TokenGroups(pool), ","),
			bootstrapapi.BootstrapTokenDescriptionKey:      "yurtgate node convert " + node.Name,
		},
	}, nil
}

// findToken returns the node's token, or nil. Somebody else's token of the same ID is not it.
func (r Runner) findToken(ctx context.Context, node *corev1.Node) (*corev1.Secret, error) {
	var token corev1.Secret
	err := r.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: tokenName(node)}, &token)
	if err != nil || token.Labels[NodeLabel] != string(node.UID) {
		return nil, client.IgnoreNotFound(err)
	}
	return &token, nil
}

func (r Runner) deleteToken(ctx context.Context, node *corev1.Node) error {
	token, err := r.findToken(ctx, node)
	if token != nil {
		err = client.IgnoreNotFound(r.Client.Delete(ctx, token, client.Preconditions{UID: &token.UID}))
	}
	if err != nil {
		return fmt.Errorf("delete the Secret %s/%s: %w", namespace, tokenName(node), err)
	}
	return nil
}
