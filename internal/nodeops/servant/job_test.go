package servant

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	bootstraputil "k8s.io/cluster-bootstrap/token/util"
	"sigs.k8s.io/yaml"
)

func nodeNamed(name string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID("uid-of-" + name)}}
}

func TestJobNamesAreValidAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for length := 1; length < validation.DNS1123SubdomainMaxLength; length++ {
		node := nodeNamed(strings.Repeat("a.b-", 64)[:length] + "z")
		for _, a := range []action{convert, revert} {
			name := jobName(a, node)
			require.Empty(t, validation.IsDNS1123Label(name), name)
			require.False(t, seen[name], name)
			seen[name] = true
		}
	}
}

func TestTheTokenReachesTheJobByReferenceOnly(t *testing.T) {
	node := nodeNamed("n1")
	token, err := newToken(node, "store.1", time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC))
	require.NoError(t, err)
	id, secret := token.StringData["token-id"], token.StringData["token-secret"]
	assert.True(t, bootstraputil.IsValidBootstrapToken(id+"."+secret))
	assert.Contains(t, token.StringData["auth-extra-groups"], ",system:bootstrappers:pool:store:1")
	assert.Equal(t, "bootstrap-token-"+id, token.Name)
	assert.Equal(t, "2030-01-01T12:05:00Z", token.StringData["expiration"])

	next, err := newToken(node, "store.1", time.Now())
	require.NoError(t, err)
	assert.NotEqual(t, secret, next.StringData["token-secret"])

	job, err := yaml.Marshal(convertJob(node, "servant", "manifest", time.Minute))
	require.NoError(t, err)
	assert.NotContains(t, string(job), secret)
	assert.Contains(t, string(job), "name: "+token.Name)
}

// runScript runs a Job's script with a shell function for the servant, and a folder for the host. Busybox's shell, which the
// image has, agrees with bash on all that the scripts use.
func runScript(t *testing.T, script, servant, host string, variables ...string) (printed string, err error) {
	t.Helper()
	script = strings.NewReplacer(entry, "servant", hostRoot, host).Replace(script)
	shell := exec.CommandContext(t.Context(), "bash", "-c", "servant() { "+servant+"; }\n"+script)
	shell.Env = append([]string{"PATH=" + os.Getenv("PATH")}, variables...)
	output, err := shell.Output()
	return strings.TrimSpace(string(output)), err
}

func TestScriptsPassEachValueAsOneWord(t *testing.T) {
	const odd = `a b;$(echo c)'"*`
	for script, want := range map[string]string{
		convertScript:  "[convert][--join-token=" + odd + "....][--yurthub-healthcheck-timeout=" + odd + "]",
		revertScript:   "[revert]",
		rollBackScript: "[revert][--node-name=" + odd + "]",
	} {
		words, err := runScript(t, script, `printf '[%s]' "$@"`,
			t.TempDir(), "TOKEN_ID="+odd, "TOKEN_SECRET=s3cret", "NODE_NAME="+odd, "TIMEOUT="+odd)
		require.NoError(t, err)
		assert.Equal(t, want, words)
	}
}

func TestAFailedServantFailsTheJobAndShowsNoSecret(t *testing.T) {
	printed, err := runScript(t, convertScript, `echo "$2" >&2; return 3`, t.TempDir(), "TOKEN_ID=abcdef", "TOKEN_SECRET=0123456789abcdef")
	require.EqualError(t, err, "exit status 3")
	assert.Equal(t, "--join-token=abcdef....", printed)
}
