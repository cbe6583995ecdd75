package judge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/yurtgate/yurtgate/internal/judge/outcome"
	"github.com/yurtgate/yurtgate/internal/policy"
	"github.com/yurtgate/yurtgate/internal/policy/compact"
)

var (
	actionOfReason = map[string]policy.Action{
		"FailedAdmission":  policy.Deny,
		"WarningAdmission": policy.Warn,
		"DryrunViolation":  policy.Dryrun,
	}
	// The message is read in place of the annotations, which an event that combines similar ones does not have.
	eventMessage = regexp.MustCompile(`(?s)^.*?(?:, Resource Namespace: ([^,]*))?, Constraint: ([^,]+), Message: (.*)$`)
)

const combinedPrefix = "(combined from similar events)"

// SumEvents sums up the admission events by rule, action, user and object. It leaves out doctor's probes.
func SumEvents(events []corev1.Event) outcome.Admission {
	var admission outcome.Admission
	sums := map[outcome.AdmissionEvent]outcome.AdmissionEvent{}
	for _, event := range events {
		action := actionOfReason[event.Reason]
		parts := eventMessage.FindStringSubmatch(event.Message)
		if action == "" || parts == nil {
			continue
		}
		if first := event.FirstTimestamp.UTC(); admission.Since.IsZero() || first.Before(admission.Since) {
			admission.Since = first
		}
		namespace := parts[1]
		rule, message := compact.RuleOf(event.Annotations["constraint_kind"], parts[2], parts[3])
		count := max(int(event.Count), 1)
		if strings.HasPrefix(message, policy.ProbePrefix) {
			// An event that combines several has only the last one's message. The others may be anyone's.
			if !strings.HasPrefix(event.Message, combinedPrefix) || count == 1 {
				continue
			}
			count--
			message = ""
		}
		key := outcome.AdmissionEvent{
			Rule: rule, Action: action, User: event.Annotations["request_username"],
			Kind: event.InvolvedObject.Kind, Namespace: cmp.Or(event.Annotations["resource_namespace"], namespace), Name: event.InvolvedObject.Name,
		}
		sum := cmp.Or(sums[key], key)
		sum.Count += count
		sum.Repeats += count - 1
		if last := event.LastTimestamp.UTC(); !last.Before(sum.Last) {
			sum.Last, sum.Message = last, message
		}
		sums[key] = sum
	}
	admission.Events = slices.AppendSeq([]outcome.AdmissionEvent{}, maps.Values(sums))
	slices.SortFunc(admission.Events, func(a, b outcome.AdmissionEvent) int {
		return cmp.Or(
			outcome.Rank(a.Action)-outcome.Rank(b.Action),
			slices.Compare([]string{a.Rule, a.User, a.Kind, a.Namespace, a.Name}, []string{b.Rule, b.User, b.Kind, b.Namespace, b.Name}),
		)
	})
	return admission
}
