package doctor

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/yurtgate/yurtgate/internal/policy/pack"
)

// statusOf is the API server's error with that message.
func statusOf(message string) error {
	if cause, ok := strings.CutPrefix(message, "Internal error occurred: "); ok {
		return apierrors.NewInternalError(errors.New(cause))
	}
	return apierrors.NewBadRequest(message)
}

func TestOnlyOurOwnRefusalIsProof(t *testing.T) {
	p, err := pack.Load(pack.Options{})
	require.NoError(t, err)
	occupied := (&installation{pack: p}).refusing(deletePool).Constraints
	planned := plan{blind: []string{"[pool-occupied] NodePool a cannot be deleted: Gatekeeper has no membership record of it"}}

	for answer, want := range map[string]Status{
		`admission webhook "nodepools.yurtgate.io" denied the request: [pool-occupied] NodePool a cannot be deleted: it has 1 node`: Pass,
		`denied the request: [pool-occupied] NodePool a cannot be deleted: Gatekeeper has no membership record of it`:               Fail,
		`Internal error occurred: failed calling webhook "nodepools.yurtgate.io": connection refused`:                               Fail,
		`Internal error occurred: failed calling webhook "validate.apps.v1beta2.nodepool.openyurt.io": connection refused`:          Inconclusive,
		`admission webhook "nodepools.yurtgate.io" denied the request: [someone-elses] no deletions on Fridays`:                     Inconclusive,
		`nodepools.apps.openyurt.io "a" is forbidden: User "viewer" cannot delete resource "nodepools"`:                             Inconclusive,
	} {
		result := planned.interpret("deleting a", statusOf(answer), occupied)
		assert.Equal(t, want, result.Status, answer)
		assert.Equal(t, want != Pass, result.Fix != "", answer)
	}
	assert.Equal(t, Fail, planned.interpret("deleting a", nil, occupied).Status)
}

func TestOnlyAnotherAdmissionRefusalIsRetraced(t *testing.T) {
	for answer, want := range map[string]bool{
		`admission webhook "v.v1beta2.nodepool.kb.io" denied the request: cannot remove nonempty pool`:         true,
		`nodepools "a" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'p' denied request: no`:        true,
		`admission webhook "nodepools.yurtgate.io" denied the request: [someone-elses] no`:                     false,
		`admission webhook "validation.gatekeeper.sh" denied the request: [someone-elses] no`:                  false,
		`Internal error occurred: failed calling webhook "v.v1beta2.nodepool.kb.io": connection refused`:       false,
		`nodepools "a" is forbidden: User "viewer" cannot delete resource "nodepools": access denied by proxy`: false,
	} {
		assert.Equal(t, want, isPreempted(statusOf(answer)), answer)
	}
}
