// Package jobs names the parts of yurtgate-sync that can be switched on and off.
package jobs

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
)

// Flag lists the jobs to run. It takes commas, and adds up when repeated.
const Flag = "jobs"

// The jobs.
const (
	Records       = "records"
	Yurthub       = "yurthub"
	Finalizer     = "finalizer"
	TypeLabel     = "type-label"
	CABundle      = "ca-bundle"
	OwnAttributes = "own-attributes"
)

// All lists every job.
var All = []string{Records, Yurthub, Finalizer, TypeLabel, CABundle, OwnAttributes}

// Of returns the jobs that a Deployment of yurtgate-sync runs.
func Of(deployment *appsv1.Deployment) []string {
	var found []string
	for _, container := range deployment.Spec.Template.Spec.Containers {
		for i, arg := range container.Args {
			if list, ok := strings.CutPrefix(arg, "--"+Flag+"="); ok {
				found = append(found, strings.Split(list, ",")...)
			} else if arg == "--"+Flag && i+1 < len(container.Args) {
				found = append(found, strings.Split(container.Args[i+1], ",")...)
			}
		}
	}
	return found
}
