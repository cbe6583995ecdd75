#!/bin/sh
# The guest's first process. It turns a stock Debian into a host that kubeadm can join, and hands over to systemd.
set -e
export PATH=/usr/sbin:/usr/bin
cp -r /mnt/root/. /
ln -s /mnt/bin/* /usr/bin/
echo guest > /etc/hostname
echo '127.0.0.1 localhost guest' > /etc/hosts
echo 'nameserver 10.0.2.3' > /etc/resolv.conf

modprobe -a br_netfilter overlay
echo 1 > /proc/sys/net/ipv4/ip_forward
ip link set lo up
ip link set eth0 up
ip address add 10.0.2.15/24 dev eth0
ip route add default via 10.0.2.2
# This is all that kube-proxy would have to do: the Service "kubernetes" leads to the API server.
for chain in PREROUTING OUTPUT; do
  iptables -t nat -A "$chain" -p tcp -d 10.0.0.1 --dport 443 -j DNAT --to-destination "$(cat /mnt/api-server)"
done

mkdir -p /etc/dropbear /etc/kubernetes/manifests
systemctl enable ssh-server.service kubelet.service
exec /lib/systemd/systemd
