package names_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

// shared are the words that Rego or CEL must spell as Go does.
var shared = []string{
	names.PoolLabel, names.DesiredPoolLabel, names.EdgeWorkerLabel, names.HostNetworkKey, names.PoolTypeLabel, names.PreviousAttributes,
	names.ReleasedFrom, names.OwnAttributes, names.Finalizer, names.ControllerUser, names.TrialJoin,
}

// quotedKey finds a whole string that is a key of OpenYurt's or ours, or an account. It may be an API version too.
var (
	quotedKey  = regexp.MustCompile(`["']((?:[a-z.]*openyurt\.io|yurtgate\.io)/[a-z][\w-]+|system:serviceaccount:[\w:-]+)["']`)
	apiVersion = regexp.MustCompile(`/v\d`)
)

// keysIn returns the files that quote each key, among the sources with one extension.
func keysIn(t *testing.T, extension string, folders ...string) map[string][]string {
	t.Helper()
	files := map[string][]string{}
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir("../../../"+folder, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(file) != extension || strings.Contains(file, "_test.") {
				return err
			}
			text, err := os.ReadFile(file)
			for _, found := range quotedKey.FindAllStringSubmatch(string(text), -1) {
				if !apiVersion.MatchString(found[1]) {
					files[found[1]] = append(files[found[1]], filepath.Base(file))
				}
			}
			return err
		}))
	}
	require.NotEmpty(t, files)
	return files
}

func TestRegoAndCELSpellEachKeyAsGoDoes(t *testing.T) {
	inRego := keysIn(t, ".rego", "rego")
	for _, key := range shared {
		assert.Contains(t, inRego, key)
	}
	for key, files := range inRego {
		assert.Contains(t, shared, key, files)
	}
	for key, files := range keysIn(t, ".yaml", "deploy/webhooks", "deploy/components/mutating-policy") {
		assert.Contains(t, shared, key, files)
	}
}

func TestGoSpellsEachKeyOnce(t *testing.T) {
	for key, files := range keysIn(t, ".go", "api", "cmd", "internal") {
		assert.Len(t, files, 1, key)
	}
}
