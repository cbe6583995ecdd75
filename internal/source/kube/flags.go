// Package kube connects the command line to a cluster the way kubectl does.
package kube

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // kubectl's auth providers, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// ErrNoKubeconfig stands in for kubectl's guess of localhost:8080.
var ErrNoKubeconfig = errors.New("no kubeconfig names a cluster: set KUBECONFIG or pass --kubeconfig")

// Flags are kubectl's connection flags.
type Flags struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

// AddTo registers the flags, but for any whose name the command has already taken.
func (f *Flags) AddTo(set *pflag.FlagSet) {
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	// Pools and nodes have no namespace, and the API server has dropped basic authentication.
	names.ContextOverrideFlags.Namespace = clientcmd.FlagInfo{}
	names.AuthOverrideFlags.Username = clientcmd.FlagInfo{}
	names.AuthOverrideFlags.Password = clientcmd.FlagInfo{}

	own := pflag.NewFlagSet("cluster", pflag.ContinueOnError)
	own.StringVar(&f.kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file")
	clientcmd.BindOverrideFlags(&f.overrides, own, names)
	set.AddFlagSet(own)
}

// WithContext returns the same flags aimed at another kubeconfig context.
func (f *Flags) WithContext(name string) *Flags {
	other := *f
	other.overrides.CurrentContext = name
	return &other
}

// Context names the kubeconfig context in use, or the server where there is none.
func (f *Flags) Context() string {
	if f.overrides.CurrentContext != "" {
		return f.overrides.CurrentContext
	}
	if server := f.overrides.ClusterInfo.Server; server != "" {
		return server
	}
	if raw, err := f.loader().RawConfig(); err == nil && raw.CurrentContext != "" {
		return raw.CurrentContext
	}
	return "in-cluster"
}

// Config resolves the flags. It dials nothing.
func (f *Flags) Config() (*rest.Config, error) {
	config, err := f.loader().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, ErrNoKubeconfig
	}
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	// The API server's priority and fairness does the throttling.
	config.QPS = -1
	return config, nil
}

func (f *Flags) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &f.overrides)
}
