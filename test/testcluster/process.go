package testcluster

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"time"
)

const (
	loopback     = "127.0.0.1"
	pollInterval = 100 * time.Millisecond
	startTimeout = 3 * time.Minute
	stopTimeout  = 20 * time.Second
)

// process is a running program whose output is appended to a file.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

func startProcess(program string, args, env []string, logPath string) (*process, error) {
	log, err := openLog(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, log, log
	// Ctrl-C reaches only the owner, which then stops everything in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the log says why
	}()
	return p, nil
}

func (p *process) running() bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// end sends the signal and waits for the exit.
func (p *process) end(signal syscall.Signal) {
	if !p.running() {
		return
	}
	_ = p.cmd.Process.Signal(signal) // it may just have exited
	overdue := time.AfterFunc(stopTimeout, func() { _ = p.cmd.Process.Kill() })
	defer overdue.Stop()
	<-p.exited
}

func openLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

// freeAddresses fills in distinct loopback addresses that nothing listens on.
func freeAddresses(addresses ...*string) error {
	for _, address := range addresses {
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
		if err != nil {
			return err
		}
		defer listener.Close()
		*address = listener.Addr().String()
	}
	return nil
}

func isReady(ctx context.Context, healthAddress string) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://%s/readyz", healthAddress), nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
