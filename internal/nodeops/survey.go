package nodeops

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/servant"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
)

// survey is what the cluster shows of a node's yurthub. It decides who installs or removes it.
type survey struct {
	release yurtmanager.Release
	name    string
	pool    string
	// role is the value of the is-edge-worker label.
	role string
	// staticPod is the mode of yurthub's pod, if there is one.
	staticPod yurtmanager.Mode
	round     yurtmanager.Round
	entry     journal.Entry
	// pods counts the running pods, but for yurthub's.
	pods int
}

func (c *Cluster) survey(ctx context.Context, node *corev1.Node) (s survey, err error) {
	s = survey{
		release: c.OpenYurt.Release,
		name:    node.Name,
		pool:    c.poolOf(node),
		role:    node.Labels[c.edgeLabel],
		round:   yurtmanager.RoundOf(node),
	}
	if s.entry, err = journal.Read(node); err != nil {
		return s, err
	}
	if s.pods, err = c.countRunningPods(ctx, node); err != nil {
		return s, err
	}
	s.staticPod, err = servant.PodMode(ctx, c.client, node.Name)
	return s, err
}

// planSurveyed plans each selected node from its survey.
func (c *Cluster) planSurveyed(ctx context.Context, selection Selection, plan func(*Task, *corev1.Node, survey) error) (Plan, error) {
	nodes, err := c.findExisting(ctx, selection)
	if err != nil {
		return nil, err
	}
	return c.planEach(ctx, nodes, func(task *Task, node *corev1.Node) error {
		seen, err := c.survey(ctx, node)
		if err != nil {
			return err
		}
		return plan(task, node, seen)
	})
}

// installer is who brings yurthub up, or has done so.
type installer int

const (
	byOurJob installer = iota
	byController
	byYurtadm
	byStaticPod
)

const revertFirst = "run `yurtgate node revert` first"

func (s survey) installerFor(target pool, installAnyway bool) (installer, error) {
	switch {
	case s.pool != "" && s.pool != target.name:
		return 0, fmt.Errorf("it is in pool %s: use `yurtgate node move --to %s`", s.pool, target.name)
	case s.staticPod != "" && s.staticPod != target.mode:
		return 0, fmt.Errorf("it runs yurthub in %s mode, but pool %s needs %s: %s",
			s.staticPod, target.name, target.mode, s.wayToOtherSide(target))
	case s.role == "true" && target.mode == yurtmanager.Cloud:
		return 0, fmt.Errorf("it is an edge worker, and %s is a Cloud pool: %s", target.name, s.wayToOtherSide(target))
	case s.round == yurtmanager.RevertFailed:
		return 0, errors.New("its last revert failed: " + revertFirst)
	case s.release.Converts() && target.mode == yurtmanager.Edge:
		if (s.role != "true" || s.round.Open()) && len(s.name) > yurtmanager.LongestConvertibleName {
			return 0, fmt.Errorf("OpenYurt's conversion controller cannot make a Job for a name of over %d characters: join the host with yurtadm",
				yurtmanager.LongestConvertibleName)
		}
		return byController, nil
	// The pod also appears when the Job fails before it has pointed the kubelet at it.
	case s.staticPod != "" && (!s.entry.Unfinished() || !s.entry.StaticPod):
		return byStaticPod, nil
	case s.looksJoinedByYurtadm() && !installAnyway:
		return byYurtadm, nil
	}
	return byOurJob, nil
}

// wayToOtherSide advises a revert only where that would remove yurthub.
func (s survey) wayToOtherSide(target pool) string {
	if s.entry.StaticPod || (s.release.Converts() && s.staticPod == "") {
		return revertFirst
	}
	return fmt.Sprintf("use `yurtgate node move --to %s`", target.name)
}

// looksJoinedByYurtadm is true for a cloud node of 1.7, whose yurthub is a systemd unit that the cluster cannot see.
func (s survey) looksJoinedByYurtadm() bool {
	return s.release.Converts() && s.role == "false" && s.staticPod == "" && !s.entry.StaticPod
}

// hasForeignPod is true for a yurthub pod that no Job of ours installed.
func (s survey) hasForeignPod() bool { return s.staticPod != "" && !s.entry.StaticPod }

// refuseStranding refuses a node that 1.7's controller would cordon for good, for want of a valid Job name.
func refuseStranding(name string, isEdgeWorker bool, round yurtmanager.Round) error {
	if len(name) > yurtmanager.LongestConvertibleName && (isEdgeWorker || round.Open()) {
		return fmt.Errorf("OpenYurt's conversion controller cannot make a Job for a name of over %d characters, and would leave it cordoned: "+
			"use `yurtgate node move`",
			yurtmanager.LongestConvertibleName)
	}
	return nil
}

// removal is what a revert has to do.
type removal struct {
	runJob, leavesPool, followController bool
}

// removalFrom says what a revert must remove, given the mode of the node's pool or "". It is nil if the node is to be left alone.
func (s survey) removalFrom(mode yurtmanager.Mode, options RevertOptions) (*removal, error) {
	// The kubelet of a host that yurtadm 1.4 to 1.6 joined has no credentials but yurthub's, so a pod alone is no reason.
	r := &removal{runJob: s.entry.StaticPod || (s.staticPod != "" && options.ConvertedByServant)}
	r.followController = s.release.Converts() && (s.role == "true" || s.round.Open() || mode == yurtmanager.Edge)
	controllers := r.followController && (s.round != "" || !s.hasForeignPod())
	if !r.runJob && !controllers && s.entry.Phase == "" {
		return nil, nil
	}
	if !s.release.Converts() {
		return r, nil
	}
	// The controller reverts only a node that leaves, and would convert again one that stayed in an Edge pool.
	wasMember := s.entry.Before != nil && s.entry.Before.Pool != ""
	r.leavesPool = s.pool != "" && (r.followController || !wasMember)
	return r, refuseStranding(s.name, s.role == "true", s.round)
}
