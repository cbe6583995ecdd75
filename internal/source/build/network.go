package build

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/source/input"
	"github.com/yurtgate/yurtgate/internal/source/sandbox"
)

// Network says what a build may fetch.
type Network struct {
	Offline bool
	// Protocols are those of OptionalProtocols that the user allows.
	Protocols []string
}

var (
	// OptionalProtocols are refused unless the user allows them.
	OptionalProtocols = []string{"http", "file"}
	safeProtocols     = []string{"https", "ssh", "oci"}
	errOffline        = errors.New("--offline forbids fetching it")
)

// GitProtocols are those that Git may use.
func (n Network) GitProtocols() []string {
	if n.Offline {
		return nil
	}
	return slices.Concat(safeProtocols, n.Protocols)
}

var (
	// remote matches all that Kustomize or Helm would fetch, and more.
	remote = regexp.MustCompile(`^(?i)(?:git::)?(?:([a-z][a-z0-9+.-]*)://|[a-z][a-z0-9-]*(@)|github\.com[:/])`)
	// In an address no part starts with a dash, which git or ssh could take for a flag. Git decodes %2d.
	plainAddress = regexp.MustCompile(`^((?i:https?)://[\w\[][!-~]*|\w[\w.~+,=%:@/\[\]-]*)$`)
	dashedPart   = regexp.MustCompile(`^[^/]*(//[^/]*)?(://|[:@\[])[-%]`)
	plainRef     = regexp.MustCompile(`^(\w[!-~]*)?$`)
)

// protocolOf is empty for a path.
func protocolOf(reference string) string {
	switch match := remote.FindStringSubmatch(reference); {
	case match == nil:
		return ""
	case match[1] != "":
		return strings.ToLower(match[1])
	case match[2] != "":
		return "ssh"
	}
	return "https"
}

// check returns nil for an address that may be fetched, errOffline, or a refusal.
func (n Network) check(reference string) error {
	address, query, _ := strings.Cut(reference, "?")
	options, err := url.ParseQuery(query)
	isOdd := func(ref string) bool { return !plainRef.MatchString(ref) }
	protocol := protocolOf(reference)
	switch {
	case err != nil, slices.ContainsFunc(slices.Concat(options["ref"], options["version"]), isOdd):
		return refusef("%q does not name a plain branch, tag or commit", reference)
	case !plainAddress.MatchString(address), dashedPart.MatchString(address):
		return refusef("%q is not a plain address", reference)
	case !slices.Contains(safeProtocols, protocol) && !slices.Contains(OptionalProtocols, protocol):
		return refusef("%q is not fetched: only https, ssh and oci are", reference)
	case n.Offline && protocol != "file":
		return errOffline
	case !slices.Contains(safeProtocols, protocol) && !slices.Contains(n.Protocols, protocol):
		return refusef("%q is fetched only with --allow-protocol %s", reference, protocol)
	}
	return nil
}

// mayFetch is false, with no error, for what is left out as a gap.
func (j *job) mayFetch(what, reference string) (bool, error) {
	err := j.Network.check(reference)
	if errors.Is(err, errOffline) {
		j.leaveOut(input.Gap{Subject: what + " " + WithoutCredentials(reference), Needs: "a run without --offline, or a copy in the repository"})
		return false, nil
	}
	return err == nil, j.note(err)
}

var credentials = regexp.MustCompile(`^(\w+://)[^/@]*:[^/@]*@`)

// WithoutCredentials takes a password out of a URL.
func WithoutCredentials(address string) string {
	return credentials.ReplaceAllString(address, "$1")
}

var (
	systemTransport = http.DefaultTransport
	gitIsTamed      bool
)

// guardHTTP sees every URL that Kustomize loads, from whichever field and after any redirect. The worker is ours alone to change.
func (j *job) guardHTTP() {
	http.DefaultTransport = guardedTransport{j}
}

type guardedTransport struct{ *job }

func (t guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	address := url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path}
	if ok, err := t.mayFetch("the remote file", address.String()); !ok {
		return nil, errors.Join(err, errors.New("it is not fetched"))
	}
	return systemTransport.RoundTrip(request)
}

// tameGit sets, once, the environment in which Kustomize will run git.
func (j *job) tameGit() error {
	if gitIsTamed {
		return nil
	}
	git, err := sandbox.NewGit(context.Background(), os.TempDir(), j.Network.GitProtocols())
	if err != nil {
		return err
	}
	os.Clearenv()
	for _, entry := range git.Env {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // It came from the environment.
	}
	gitIsTamed = true
	return nil
}
