package servant

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCauseIsTheLineOnWhichAProgramEnded(t *testing.T) {
	for log, want := range map[string]string{
		"I1231 07:00:00.0 1 a.go:1] starts\nF1231 07:00:01.0 1 start.go:74] no hash\ngoroutine 1\n": "no hash",
		"Error: unknown flag: --x\nUsage:\n  yurthub [flags]\n":                                     "unknown flag: --x",
		"panic: nil map\n\ngoroutine 1 [running]:\n":                                                "nil map",
		"first\nsh: crictl: not found\n\n":                                                          "sh: crictl: not found",
		"Error: token abcdef.0123456789abcdef has expired":                                          "token abcdef.… has expired",
		strings.Repeat("é", 2*quoteLength):                                                          strings.Repeat("é", quoteLength),
		"":                                                                                          "",
	} {
		assert.Equal(t, want, causeIn(log))
	}
}
