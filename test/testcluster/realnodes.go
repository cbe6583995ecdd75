package testcluster

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// This file has what a cluster needs only when a real kubelet joins it.

// noScheduler keeps a real scheduler from placing a Pod whose process runs on this machine.
const noScheduler = "none"

func serveAsKubeadmWould(apiServer *envtest.APIServer, certificates string) (err error) {
	apiServer.CertDir = certificates
	apiServer.Configure().
		Disable("disable-admission-plugins"). // so that pods get their service account's token
		Set("service-account-key-file", filepath.Join(certificates, "sa.pub")).
		Set("service-account-signing-key-file", filepath.Join(certificates, "sa.key")).
		Set("kubelet-client-certificate", filepath.Join(certificates, "apiserver-kubelet-client.crt")).
		Set("kubelet-client-key", filepath.Join(certificates, "apiserver-kubelet-client.key")).
		Set("kubelet-preferred-address-types", "InternalIP")
	apiServer.CA, err = os.ReadFile(filepath.Join(certificates, "ca.crt"))
	return err
}

// trustClientsOfKubeadm adds to a file that envtest writes at the start, and that the API server watches.
func trustClientsOfKubeadm(apiServer *envtest.APIServer) error {
	path := filepath.Join(apiServer.CertDir, "client-cert-auth-ca.crt")
	own, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, slices.Concat(own, apiServer.CA), 0o600)
}

// Route lets the API server reach a target, such as a kubelet, at an address on loopback.
func (c *Cluster) Route(target, address string) { c.network.endpoints.Store(target, address) }

// Run starts a program beside the cluster, with its log in Dir. It cannot outlive this process.
func (c *Cluster) Run(program string, args ...string) (stop func(), err error) {
	dir, err := os.MkdirTemp(c.Dir, "tethered-")
	if err != nil {
		return nil, err
	}
	tethered, err := tether(program, dir)
	if err != nil {
		return nil, err
	}
	running, err := startProcess(tethered, args, []string{"PATH=" + os.Getenv("PATH")}, filepath.Join(c.Dir, filepath.Base(program)+".log"))
	return func() { running.end(syscall.SIGKILL) }, err
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress() (address string, err error) {
	err = freeAddresses(&address)
	return address, err
}
