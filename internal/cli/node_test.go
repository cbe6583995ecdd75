package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/yurtgate/yurtgate/internal/nodeops"
)

func TestNodeCommandsRefuseBadArgumentsBeforeTheyDial(t *testing.T) {
	for line, want := range map[string]string{
		"release":                  "either node names or --selector",
		"release n1 -l a=b":        "either node names or --selector",
		"revert -l a=(":            "--selector: ",
		"convert a;b":              `"a;b" is not a valid node name`,
		"move n1":                  `"to" not set`,
		"revert n1 --parallel 0":   "greater than zero",
		"convert n1 --timeout -1s": "greater than zero",
		"drain n1":                 `unknown command "drain"`,
	} {
		var stderr bytes.Buffer
		assert.Equal(t, ExitError, Run(t.Context(), strings.Fields("node "+line), strings.NewReader(""), io.Discard, &stderr), line)
		assert.Contains(t, stderr.String(), want, line)
	}
}

func TestOnlyAYesConfirms(t *testing.T) {
	for answer, want := range map[string]bool{"y\n": true, " YES\r\n": true, "\n": false, "": false, "yes please\n": false} {
		assert.Equal(t, want, confirm(t.Context(), strings.NewReader(answer), io.Discard) == nil, "%q", answer)
	}

	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	require.ErrorContains(t, confirm(interrupted, silent, io.Discard), "nothing was changed")
}

func TestAResultCannotSteerTheTerminal(t *testing.T) {
	var out bytes.Buffer
	(&nodePrinter{out: &out}).results(nodeops.Plan{{Node: "n1", Err: errors.New("a\x1b[2J\nb"), Notes: []string{"100%\r"}}})
	assert.Equal(t, "\nFAILED     n1: a\\x1b[2J; b\n             100%\\r\n", out.String())
}
