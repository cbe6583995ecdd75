package nodeops

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/nodeops/journal"
	"github.com/yurtgate/yurtgate/internal/nodeops/yurtmanager"
)

const (
	v16, v17    = yurtmanager.V16, yurtmanager.V17
	edge, cloud = yurtmanager.Edge, yurtmanager.Cloud
)

func TestWhoInstallsYurthub(t *testing.T) {
	halfway := journal.Entry{Phase: journal.Converting, StaticPod: true}
	for name, test := range map[string]struct {
		seen    survey
		mode    yurtmanager.Mode
		want    installer
		wantErr string
	}{
		"1.7, edge":                 {seen: survey{release: v17}, mode: edge, want: byController},
		"1.7, cloud":                {seen: survey{release: v17}, mode: cloud, want: byOurJob},
		"1.7, cloud, labelled":      {seen: survey{release: v17, role: "false"}, mode: cloud, want: byYurtadm},
		"1.7, labelled and halfway": {seen: survey{release: v17, role: "false", entry: halfway}, mode: cloud, want: byOurJob},
		"1.6, labelled but no pod":  {seen: survey{release: v16, pool: "p", role: "true"}, mode: edge, want: byOurJob},
		"1.6, with its pod":         {seen: survey{release: v16, staticPod: edge}, mode: edge, want: byStaticPod},
		"the pod of a failed Job":   {seen: survey{release: v16, staticPod: edge, entry: halfway}, mode: edge, want: byOurJob},
		"in another pool":           {seen: survey{release: v17, pool: "q"}, mode: edge, wantErr: "yurtgate node move --to p"},
		"the wrong mode": {
			seen: survey{release: v16, staticPod: edge}, mode: cloud,
			wantErr: "in edge mode, but pool p needs cloud: use `yurtgate node move --to p`",
		},
		"our pod in the wrong mode":     {seen: survey{release: v16, staticPod: edge, entry: halfway}, mode: cloud, wantErr: "revert` first"},
		"1.6, an edge worker, to Cloud": {seen: survey{release: v16, role: "true"}, mode: cloud, wantErr: "node move --to p"},
		"an edge worker, to Cloud":      {seen: survey{release: v17, role: "true"}, mode: cloud, wantErr: "revert` first"},
		"half reverted": {
			seen: survey{release: v17, role: "true", round: yurtmanager.RevertFailed}, mode: edge, wantErr: "last revert failed",
		},
		"the longest name for 1.7": {seen: survey{release: v17, name: strings.Repeat("n", 39)}, mode: edge, want: byController},
		"too long a name for 1.7":  {seen: survey{release: v17, name: strings.Repeat("n", 40)}, mode: edge, wantErr: "over 39 characters"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := test.seen.installerFor(pool{name: "p", mode: test.mode}, false)
			if test.wantErr != "" {
				require.ErrorContains(t, err, test.wantErr)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, test.want, got)
		})
	}
}

func TestWhatARevertDoes(t *testing.T) {
	ours := journal.Entry{Phase: journal.Converted, StaticPod: true, Before: &journal.Snapshot{}}
	wasMember := journal.Entry{Phase: journal.Converted, StaticPod: true, Before: &journal.Snapshot{Pool: "p"}}
	noJob := journal.Entry{Phase: journal.Converted, Before: &journal.Snapshot{Pool: "p"}}
	for name, test := range map[string]struct {
		seen survey
		mode yurtmanager.Mode
		want *removal
	}{
		"never converted":                  {survey{release: v17}, "", nil},
		"a Cloud member, never converted":  {survey{release: v17, pool: "p"}, cloud, nil},
		"1.6, only labelled as cloud":      {survey{release: v16, pool: "p", role: "false"}, cloud, nil},
		"1.6, only labelled as edge":       {survey{release: v16, pool: "p", role: "true"}, edge, nil},
		"1.6, joined by yurtadm":           {survey{release: v16, pool: "p", role: "true", staticPod: edge}, edge, nil},
		"1.6, yurtadm's pod and our label": {survey{release: v16, pool: "p", role: "true", staticPod: edge, entry: noJob}, edge, &removal{}},
		"1.7, joined by yurtadm 1.6":       {survey{release: v17, pool: "p", role: "true", staticPod: edge}, edge, nil},
		"1.7, joined by yurtadm as cloud":  {survey{release: v17, pool: "p", role: "false"}, cloud, nil},
		"1.7, edge": {
			survey{release: v17, pool: "p", role: "true", entry: noJob}, edge, &removal{leavesPool: true, followController: true},
		},
		"1.7, an edge worker in Cloud": {
			survey{release: v17, pool: "p", role: "true"}, cloud, &removal{leavesPool: true, followController: true},
		},
		"1.7, released and failed": {survey{release: v17, round: yurtmanager.ConvertFailed}, "", &removal{followController: true}},
		"1.7, cloud": {
			survey{release: v17, pool: "p", staticPod: cloud, entry: ours}, cloud, &removal{runJob: true, leavesPool: true},
		},
		"1.7, cloud, in the pool before": {survey{release: v17, pool: "p", staticPod: cloud, entry: wasMember}, cloud, &removal{runJob: true}},
		"our Job failed before the pod": {survey{
			release: v16, pool: "p", entry: journal.Entry{Phase: journal.Converting, StaticPod: true},
		}, edge, &removal{runJob: true}},
		"interrupted before the last step": {survey{release: v17, entry: journal.Entry{Phase: journal.Reverting}}, "", &removal{}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := test.seen.removalFrom(test.mode, RevertOptions{})
			require.NoError(t, err)
			assert.Equal(t, test.want, got)
		})
	}
}

func TestWhichNodesTheControllerWouldStrand(t *testing.T) {
	longest, tooLong := strings.Repeat("n", 39), strings.Repeat("n", 40)
	require.NoError(t, refuseStranding(longest, true, ""))
	require.NoError(t, refuseStranding(tooLong, false, ""))
	require.ErrorContains(t, refuseStranding(tooLong, true, ""), "yurtgate node move")
	require.ErrorContains(t, refuseStranding(tooLong, false, yurtmanager.Converting), "yurtgate node move")
}
