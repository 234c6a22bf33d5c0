package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// canaryURL is on the one host that linkvet expects every network to know.
	canaryURL     = "https://github.com/robots.txt"
	canaryTimeout = 4 * time.Second
	// silence is how long a run may go without any connection before the canary is asked.
	silence = 3 * time.Second
)

// network tells a dead link from a dead network. It makes no request of its
// own unless a name is missing or nothing at all connects.
type network struct {
	transport http.RoundTripper
	connected atomic.Bool // some public host has accepted a connection
	doubted   atomic.Bool // some request was failed for want of a network
	silent    atomic.Bool // packets vanish, so no request need wait any more

	once    sync.Once
	canary  error
	settled chan struct{}
}

func newNetwork(transport http.RoundTripper) *network {
	return &network{transport: transport, settled: make(chan struct{})}
}

func (n *network) isAbsent() bool { return n.doubted.Load() && !n.connected.Load() }

// watch runs one attempt, and corrects its error if the network is to blame.
func (n *network) watch(ctx context.Context, hostname string, attempt func(context.Context) (*Response, error)) (*Response, error) {
	if IsPrivateHost(hostname) {
		// These answer or fail whatever the state of the internet.
		return attempt(ctx)
	}
	if n.silent.Load() && !n.connected.Load() {
		return nil, errNoNetwork
	}
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	if !n.connected.Load() {
		watched = httptrace.WithClientTrace(watched, &httptrace.ClientTrace{ConnectDone: n.noteConnection})
		watchdog := time.AfterFunc(silence, func() {
			if n.isDown(watched) {
				n.silent.Store(true)
				cancel()
			}
		})
		defer watchdog.Stop()
	}

	resp, err := attempt(watched)
	switch {
	case err == nil:
		n.connected.Store(true)
	case errors.Is(err, errPrivateAddress) || ctx.Err() != nil:
	case n.isDown(ctx):
		n.doubted.Store(true)
		n.silent.CompareAndSwap(false, errors.Is(err, errTimeout))
		err = errNoNetwork
	case isMissingName(err) && n.resolves(ctx):
		err = errNoSuchHost
	}
	return resp, err
}

func (n *network) noteConnection(_, _ string, err error) {
	if err == nil {
		n.connected.Store(true)
	}
}

func (n *network) isDown(ctx context.Context) bool {
	return !n.connected.Load() && n.askCanary(ctx) != nil && ctx.Err() == nil && !n.connected.Load()
}

// resolves reports whether the resolver can be believed when it denies a name.
func (n *network) resolves(ctx context.Context) bool {
	err := n.askCanary(ctx)
	_, lookupFailed := errors.AsType[*net.DNSError](err)
	return !lookupFailed && !errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
}

// askCanary returns why the canary could not be reached, if it could not.
func (n *network) askCanary(ctx context.Context) error {
	n.once.Do(func() {
		go func() {
			defer close(n.settled)
			// The answer serves every request, not just the first to ask.
			n.canary = n.probe(context.WithoutCancel(ctx))
		}()
	})
	select {
	case <-n.settled:
		return n.canary
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (n *network) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, canaryTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, canaryURL, http.NoBody)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", userAgent)
	reply, err := n.transport.RoundTrip(request)
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	n.connected.Store(true)
	return reply.Body.Close()
}

// isMissingName leaves out a proxy's own name, which says nothing of the link.
func isMissingName(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		return false
	}
	dnsErr, ok := errors.AsType[*net.DNSError](err)
	return ok && dnsErr.IsNotFound
}
