package testcluster

import (
	"context"
	"io"
	"log"
	"net/http/httptest"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/client-go/util/cert"

	"github.com/yurtgate/yurtgate/test/yurtwebhook"
)

// PastOpenYurt is a group whose requests OpenYurt's webhooks do not see. A test needs it to hear what
// our rules say to a request that OpenYurt refuses first, and to set up what arises while OpenYurt is down.
const PastOpenYurt = "test.yurtgate.io:past-openyurt"

var unlessPastOpenYurt = []admissionv1.MatchCondition{
	{Name: "not-past-openyurt", Expression: "!('" + PastOpenYurt + "' in request.userInfo.groups)"},
}

// StartStandIn puts the webhooks of package yurtwebhook in force until the cluster stops.
func (c *Cluster) StartStandIn(ctx context.Context) error {
	server := httptest.NewUnstartedServer(yurtwebhook.Handler(c.Client))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	c.stopOpenYurt = server.Close
	authority, err := cert.EncodeCertificates(server.Certificate())
	if err != nil {
		return err
	}
	configuration := yurtwebhook.Configuration(admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: authority})
	for i := range configuration.Webhooks {
		configuration.Webhooks[i].MatchConditions = unlessPastOpenYurt
	}
	if err := c.Client.Create(ctx, configuration); err != nil {
		return err
	}
	return c.awaitOpenYurt(ctx)
}
