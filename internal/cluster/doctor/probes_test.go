package doctor

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

func TestOnlyOurOwnRefusalIsProof(t *testing.T) {
	p, err := pack.Load(pack.Options{})
	require.NoError(t, err)
	occupied := (&installation{pack: p}).constraints(pack.KindPoolOccupied)

	for answer, want := range map[string]Status{
		`admission webhook "nodepools.yurtgate.io" denied the request: [pool-occupied] NodePool a cannot be deleted: it has 1 node`: Pass,
		`denied the request: [pool-occupied] NodePool a cannot be deleted: Gatekeeper has no membership record of it`:               Fail,
		`Internal error occurred: failed calling webhook "nodepools.yurtgate.io": connection refused`:                               Fail,
		`Internal error occurred: failed calling webhook "validate.apps.v1beta2.nodepool.openyurt.io": connection refused`:          Inconclusive,
		`admission webhook "nodepools.yurtgate.io" denied the request: [someone-elses] no deletions on Fridays`:                     Inconclusive,
		`nodepools.apps.openyurt.io "a" is forbidden: User "viewer" cannot delete resource "nodepools"`:                             Inconclusive,
	} {
		result := interpret("deleting a", errors.New(answer), occupied)
		assert.Equal(t, want, result.Status, answer)
		assert.Equal(t, want != Pass, result.Fix != "", answer)
	}
	assert.Equal(t, Fail, interpret("deleting a", nil, occupied).Status)
}
