package attributesmodel

import (
	"flag"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Check runs seeded histories of about the given number of steps, each in a new world.
// rapid's own flags, such as -rapid.seed, take precedence.
func Check(t *testing.T, histories, steps int, newWorld func(*rapid.T) World) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]int{"rapid.seed": 1, "rapid.checks": histories, "rapid.steps": steps, "rapid.nofailfile": 1} {
		if setting := flag.Lookup(name).Value; !given[name] {
			before := setting.String()
			require.NoError(t, setting.Set(strconv.Itoa(value)))
			t.Cleanup(func() { require.NoError(t, setting.Set(before)) })
		}
	}
	rapid.Check(t, func(t *rapid.T) { Run(t, newWorld(t)) })
}
