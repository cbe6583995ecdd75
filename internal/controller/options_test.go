package controller_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/yurtgate/yurtgate/internal/controller"
	"github.com/yurtgate/yurtgate/internal/controller/jobs"
)

func parse(t *testing.T, args string) controller.Options {
	var options controller.Options
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	options.AddTo(flags)
	require.NoError(t, flags.Parse(strings.Fields(args)))
	return options
}

func TestTheJobsOfADeploymentAreThoseThatItsFlagsStart(t *testing.T) {
	const args = "--jobs=records,yurthub --pool-label=site --jobs finalizer"
	options := parse(t, args)
	require.NoError(t, options.Validate())
	assert.Equal(t, []string{jobs.Records, jobs.Yurthub, jobs.Finalizer}, options.Jobs)

	var deployment appsv1.Deployment
	deployment.Spec.Template.Spec.Containers = []corev1.Container{{Args: strings.Fields(args)}}
	assert.Equal(t, options.Jobs, jobs.Of(&deployment))
}

func TestBadFlagsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"":                                "--jobs: name at least one",
		"--jobs=record":                   `--jobs: "record" is not one of`,
		"--jobs=finalizer":                "--jobs: finalizer needs records",
		"--jobs=records --pool-label=a//": "--pool-label",
		"--jobs=records --settle-time=0":  "--settle-time",
	} {
		options := parse(t, args)
		assert.ErrorContains(t, options.Validate(), want)
	}
}

func TestTheDefaultWaitsOutlastOurWebhooksTimeouts(t *testing.T) {
	var options controller.Options
	options.AddTo(pflag.NewFlagSet("", pflag.ContinueOnError))
	text, err := os.ReadFile("../../deploy/webhooks/webhooks.yaml")
	require.NoError(t, err)
	var configuration registrationv1.ValidatingWebhookConfiguration
	require.NoError(t, yaml.Unmarshal(text, &configuration))
	require.NotEmpty(t, configuration.Webhooks)
	for _, webhook := range configuration.Webhooks {
		assert.Greater(t, min(options.GuardDelay, options.SettleTime), time.Duration(*webhook.TimeoutSeconds)*time.Second, webhook.Name)
	}
}
