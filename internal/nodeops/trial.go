package nodeops

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"strconv"

	authorizationv1 "k8s.io/api/authorization/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/nodeops/rejoin"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

const nodeUserPrefix = "system:node:"

// arrival is a host that is to join a pool.
type arrival struct {
	name string
	pool pool
	// ahead is how many nodes the pool gains in the same run before this one joins.
	ahead int
}

// tryJoin sends as dry runs what a host sends when it joins, so that every rule in the cluster can refuse it now.
// It notes what it could not send as the host would.
func (c *Cluster) tryJoin(ctx context.Context, task *Task, host arrival, old *corev1.Node) error {
	if err := c.tryCertificate(ctx, task, host); err != nil {
		return err
	}
	kubelet := rest.ImpersonationConfig{UserName: nodeUserPrefix + host.name, Groups: []string{user.NodesGroup}}
	sender, err := c.creatorAs(ctx, kubelet, corev1.GroupName, "nodes")
	if errors.Is(err, errCannotAct) {
		task.note("its join was tried as you and not as its kubelet, so a rule on who registers may still refuse it: %v", err)
		sender = c.client
		err = nil
	}
	if err != nil {
		return err
	}
	// Admission comes first, so the answer that the old Node is still there means that every rule has agreed.
	err = sender.Create(ctx, c.registrationOf(host, old), client.DryRunAll)
	if client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("a dry run of its join to pool %s failed, so it stays as it is: %w", host.pool.name, err)
	}
	return nil
}

// registrationOf is the Node that a kubelet sends after the join command.
func (c *Cluster) registrationOf(host arrival, old *corev1.Node) *corev1.Node {
	labels := map[string]string{
		corev1.LabelHostname: host.name,
		c.poolLabel:          host.pool.name,
		c.edgeLabel:          strconv.FormatBool(host.pool.mode == yurtmanager.Edge),
	}
	for _, key := range []string{corev1.LabelOSStable, corev1.LabelArchStable} {
		if value, ok := old.Labels[key]; ok {
			labels[key] = value
		}
	}
	annotations := map[string]string{names.TrialJoin: strconv.Itoa(host.ahead)}
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: host.name, Labels: labels, Annotations: annotations}}
}

// tryCertificate asks in a dry run for a host's certificate, as a bootstrap token of its pool would.
func (c *Cluster) tryCertificate(ctx context.Context, task *Task, host arrival) error {
	token := rest.ImpersonationConfig{
		UserName: bootstrapapi.BootstrapUserPrefix + "dryrun",
		Groups:   append(rejoin.TokenGroups(host.pool.name), bootstrapapi.BootstrapDefaultGroup),
	}
	sender, err := c.creatorAs(ctx, token, certificatesv1.GroupName, "certificatesigningrequests")
	if errors.Is(err, errCannotAct) {
		task.note("its request for a certificate was not tried, so a rule may still refuse that: %v", err)
		return nil
	}
	if err != nil {
		return err
	}
	request, err := certificateRequestOf(host.name)
	if err != nil {
		return err
	}
	if err := sender.Create(ctx, request, client.DryRunAll); err != nil {
		return fmt.Errorf("a dry run of its request for a certificate in pool %s failed, so it stays as it is: %w", host.pool.name, err)
	}
	return nil
}

func certificateRequestOf(node string) (*certificatesv1.CertificateSigningRequest, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	request, err := cert.MakeCSR(key, &pkix.Name{CommonName: nodeUserPrefix + node, Organization: []string{user.NodesGroup}}, nil, nil)
	return &certificatesv1.CertificateSigningRequest{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "csr-"},
		Spec: certificatesv1.CertificateSigningRequestSpec{
			Request:    request,
			SignerName: certificatesv1.KubeAPIServerClientKubeletSignerName,
			Usages:     []certificatesv1.KeyUsage{certificatesv1.UsageDigitalSignature, certificatesv1.UsageClientAuth},
		},
	}, err
}

var errCannotAct = errors.New("you cannot act as")

// creatorAs returns a client of another user. It asks first, since a lack of rights and a rule's refusal have the same status.
func (c *Cluster) creatorAs(ctx context.Context, who rest.ImpersonationConfig, group, resource string) (client.Client, error) {
	config := rest.CopyConfig(c.config)
	config.Impersonate = who
	other, err := client.New(config, client.Options{Scheme: c.client.Scheme(), Mapper: c.client.RESTMapper()})
	if err != nil {
		return nil, err
	}
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "create", Group: group, Resource: resource},
	}}
	switch err := other.Create(ctx, review); {
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("%w %s without the right to impersonate it", errCannotAct, who.UserName)
	case err != nil:
		return nil, err
	case !review.Status.Allowed:
		return nil, fmt.Errorf("%w %s, whose groups may not create %s", errCannotAct, who.UserName, resource)
	}
	return other, nil
}
