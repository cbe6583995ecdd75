package kube

import (
	"errors"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
)

// The API server has no reason or field for these, and says them only in a status's message.
var (
	failedCall = regexp.MustCompile(`failed calling webhook "([^"]+)"`)
	denial     = regexp.MustCompile(`(?:admission webhook "([^"]+)"|ValidatingAdmissionPolicy .*?) denied `)
)

// IsAbsent is true if the object does not exist, or not even its kind.
func IsAbsent(err error) bool { return apierrors.IsNotFound(err) || meta.IsNoMatchError(err) }

// IsUndeclaredField is true if a server-side apply sent a field that the kind's schema lacks.
func IsUndeclaredField(err error) bool {
	return strings.Contains(messageOf(err), "field not declared in schema")
}

// UnreachedWebhook names the webhook that fails closed and did not answer, or is "".
func UnreachedWebhook(err error) string {
	match := failedCall.FindStringSubmatch(messageOf(err))
	if match == nil || !apierrors.IsInternalError(err) {
		return ""
	}
	return match[1]
}

// DeniedBy reports whether a webhook or an admission policy denied a request. The name is "" for a policy.
func DeniedBy(err error) (webhook string, isDenied bool) {
	match := denial.FindStringSubmatch(messageOf(err))
	if match == nil {
		return "", false
	}
	return match[1], true
}

func messageOf(err error) string {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status.ErrStatus.Message
	}
	return ""
}
