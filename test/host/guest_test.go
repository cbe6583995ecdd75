//go:build host

package host_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/yurtgate/yurtgate/test/testcluster"
)

const (
	// These are addresses in QEMU's own network, which leads nowhere else.
	guestIP, apiServerIP = "10.0.2.15", "10.0.2.100"

	debianPackages = "systemd,systemd-sysv,udev,dbus,containerd,runc,containernetworking-plugins,iptables,iproute2,conntrack,kmod," +
		"procps,dropbear-bin,busybox-static,linux-image-cloud-amd64,initramfs-tools"
	crictl = "sigs.k8s.io/cri-tools/cmd/crictl@v1.34.0"
)

// buildGuest returns a folder with a stock Debian's disk, kernel and initrd, busybox and crictl. It builds them the first time.
func buildGuest(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	dir := filepath.Join(cache, "yurtgate", fmt.Sprintf("guest-%.4x", sha256.Sum256([]byte(debianPackages+crictl))))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	requirePrograms(t, "mmdebstrap")
	require.Zero(t, os.Geteuid(), "Only root can build the guest. Run this once as root, with XDG_CACHE_HOME=%s.", cache)
	t.Log("Building the guest, which takes some minutes")
	draft, root := dir+".new", filepath.Join(t.TempDir(), "root")
	require.NoError(t, os.MkdirAll(draft, 0o755))
	run(t, "env", "GOBIN="+draft, "CGO_ENABLED=0", "go", "install", crictl)
	run(t, "mmdebstrap", "--variant=minbase", "--architectures=amd64", "--include="+debianPackages, "bookworm", root)
	run(t, "cp", "-L", root+"/vmlinuz", root+"/initrd.img", root+"/bin/busybox", draft)
	run(t, "mkfs.ext4", "-qF", "-d", root, draft+"/disk", "8G")
	require.NoError(t, os.Rename(draft, dir))
	return dir
}

// guest is a running Debian. It sees the files that it was booted with in /mnt, and forgets all changes.
type guest struct{ client *ssh.Client }

func bootGuest(t *testing.T, cluster *testcluster.Cluster, base, files string) guest {
	t.Helper()
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(files, os.DirFS("testdata/guest")))
	writeFile(t, files+"/root/root/.ssh/authorized_keys", ssh.MarshalAuthorizedKey(signer.PublicKey()))
	writeFile(t, files+"/api-server", []byte(addressInGuest(cluster)))
	filesDisk := filepath.Join(t.TempDir(), "files")
	run(t, "mkfs.ext4", "-qF", "-d", files, filesDisk, "4G")

	sshAddress, err := testcluster.FreeAddress()
	require.NoError(t, err)
	kubeletAddress, err := testcluster.FreeAddress()
	require.NoError(t, err)
	cluster.Route(guestIP+":10250", kubeletAddress)
	network := fmt.Sprintf("user,model=virtio,restrict=on,hostfwd=tcp:%s-:22,hostfwd=tcp:%s-:10250,guestfwd=tcp:%s-cmd:socat - TCP:%s",
		sshAddress, kubeletAddress, addressInGuest(cluster), addressOf(cluster))

	qemu, err := exec.LookPath("qemu-system-x86_64")
	require.NoError(t, err)
	stop, err := cluster.Run(qemu, "-accel", "tcg", "-cpu", "max", "-m", "3072", "-display", "none", "-serial", "stdio", "-snapshot",
		"-drive", "if=virtio,format=raw,file="+base+"/disk", "-drive", "if=virtio,format=raw,file="+filesDisk,
		"-nic", network, "-kernel", base+"/vmlinuz", "-initrd", base+"/initrd.img",
		"-append",
		`root=/dev/vda rw quiet console=ttyS0 net.ifnames=0 mitigations=off init=/bin/sh -- -c "mount /dev/vdb /mnt && exec /mnt/boot.sh"`)
	require.NoError(t, err)
	t.Cleanup(stop)

	var g guest
	eventually(t, func(c *assert.CollectT) {
		g.client, err = logIn(sshAddress, signer)
		require.NoError(c, err)
	})
	g.run(t, "systemctl start containerd")
	return g
}

// logIn has a deadline, since QEMU accepts a connection while the guest still boots, and then never answers it.
func logIn(address string, signer ssh.Signer) (*ssh.Client, error) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(10*time.Second, func() { _ = connection.Close() }).Stop()
	login := &ssh.ClientConfig{User: "root", Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}, HostKeyCallback: ssh.InsecureIgnoreHostKey()}
	secured, channels, requests, err := ssh.NewClientConn(connection, address, login)
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(secured, channels, requests), nil
}

// try runs a script as root, and returns all that it printed.
func (g guest) try(script string) (string, error) {
	session, err := g.client.NewSession()
	if err != nil {
		return "", err
	}
	defer session.Close()
	printed, err := session.CombinedOutput("set -e; export PATH=/usr/local/bin:/usr/sbin:/usr/bin\n" + script)
	return strings.TrimSpace(string(printed)), err
}

func (g guest) run(t require.TestingT, script string) string {
	printed, err := g.try(script)
	require.NoError(t, err, "%s\n%s", script, printed)
	return printed
}

func addressOf(cluster *testcluster.Cluster) string {
	return strings.Trim(strings.TrimPrefix(cluster.Config.Host, "https:"), "/")
}

func addressInGuest(cluster *testcluster.Cluster) string {
	_, port, _ := net.SplitHostPort(addressOf(cluster))
	return net.JoinHostPort(apiServerIP, port)
}
