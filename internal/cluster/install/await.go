package install

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/yurtgate/yurtgate/internal/cluster/podstatus"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
	"github.com/yurtgate/yurtgate/internal/source/kube/poll"
)

const (
	// trialPatience bounds a trial's wait for a silent Gatekeeper: going back to a trial must work while it is down.
	trialPatience = time.Minute
	// A wait that lasts longer than quietWait says what it is for.
	quietWait = 10 * time.Second
)

// awaitGatekeeper waits until every pod that serves admission, and any other that reports, has loaded these templates or constraints.
func (c *cluster) awaitGatekeeper(ctx context.Context, objects []object) error {
	start := time.Now()
	return poll.Until(ctx, func() (string, error) {
		if c.gaveUp {
			return "", nil
		}
		faults, err := c.podFaults(ctx, objects)
		if err != nil || len(faults) == 0 {
			return "", err
		}
		// Gatekeeper reports passing troubles as errors too, such as a conflict on the CRD.
		if i := slices.IndexFunc(faults, func(f podstatus.Fault) bool { return f.Rejected }); i >= 0 {
			return "an error to pass: Gatekeeper rejects " + faults[i].Text, nil
		}
		if c.isTrial && time.Since(start) >= c.patience {
			c.giveUpOnGatekeeper(faults[0].Text)
			return "", nil
		}
		if time.Since(start) >= quietWait {
			c.announce("Waiting, as " + faults[0].Text)
		}
		return fmt.Sprintf("Gatekeeper: %s; check that Gatekeeper runs", faults[0].Text), nil
	})
}

func (c *cluster) giveUpOnGatekeeper(why string) {
	c.gaveUp = true
	fmt.Fprintf(c.progress, "Warning: going on without Gatekeeper's confirmation, as %s. Once it is back, run `yurtgate doctor --trial`.\n",
		why)
}

func (c *cluster) podFaults(ctx context.Context, objects []object) (faults []podstatus.Fault, err error) {
	reports, err := podstatus.Read(ctx, c.client)
	if err != nil {
		return nil, err
	}
	servers, err := reports.Servers(ctx, c.client, c.gatekeeper)
	if err != nil {
		return nil, err
	}
	for _, wanted := range objects {
		live := wanted.DeepCopy()
		if err := c.client.Get(ctx, client.ObjectKeyFromObject(wanted), live); err != nil {
			return nil, err
		}
		faults = slices.Concat(faults, reports.Faults(live), reports.Unheard(live, servers))
	}
	return faults, nil
}

func (c *cluster) awaitController(ctx context.Context) error {
	return poll.Until(ctx, func() (string, error) {
		var deployment appsv1.Deployment
		if err := c.client.Get(ctx, client.ObjectKey{Namespace: names.Namespace, Name: names.Controller}, &deployment); err != nil {
			return "", err
		}
		status := deployment.Status
		if status.ObservedGeneration < deployment.Generation || status.UpdatedReplicas < status.Replicas || status.AvailableReplicas == 0 {
			return fmt.Sprintf("%s to be ready; check that image %s can be pulled (kubectl -n %s describe pods)",
				names.Controller, deployment.Spec.Template.Spec.Containers[0].Image, names.Namespace), nil
		}
		return "", nil
	})
}
