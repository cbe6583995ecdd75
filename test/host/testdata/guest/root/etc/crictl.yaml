runtime-endpoint: unix:///run/containerd/containerd.sock
# An emulated processor needs more than the usual 2 seconds.
timeout: 60
