package network

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/verdict"
)

type monitoring struct {
	next   layer
	health *health.Monitor
}

// do holds a host's first failure back until a health check has passed.
func (m monitoring) do(ctx context.Context, c *call) (*Response, error) {
	if IsPrivateHost(c.at.Hostname()) {
		return m.next.do(ctx, c) // These answer or fail whatever the state of the internet.
	}
	period, err := m.health.Period(ctx)
	if err != nil {
		return nil, err
	}
	wasFailing := period.IsFailing(c.at.Host)
	resp, err := m.send(ctx, period, c)
	if !wasFailing && mayBeTheNetwork(ctx, err) {
		if !period.ConfirmFailure(ctx, c.at.Host) {
			return nil, errNoNetwork
		}
		// A brief outage may have ended just before the check, so proof takes a second failure after it.
		if isProof(err) && !m.health.Condition().Restricted {
			resp, err = m.send(ctx, period, c)
		}
	}
	if isMissingName(err) {
		err = errNoSuchHost
	}
	switch condition := m.health.Condition(); {
	case isProof(err) && condition.Restricted:
		return nil, networkFailure(Explain(err).Detail + ", but that proves nothing where " +
			health.KnownHost + " is out of reach too")
	case errors.Is(err, errNoSuchHost) && condition.DNSFiltered:
		return nil, networkFailure(err.Error() + ", but the resolver says that of " + health.KnownName + " too")
	}
	return resp, err
}

func (m monitoring) send(ctx context.Context, period *health.Period, c *call) (*Response, error) {
	if err := unreachable(m.health.Condition(), c.at); err != nil {
		return nil, err
	}
	end := period.Use()
	outcome := health.Exchange{URL: c.at}
	resp, err := m.next.do(ctx, c)
	if err == nil {
		outcome.Status = resp.Status
		outcome.Verified = resp.verified
		isPlainGet := c.Body == nil && c.Quota == nil && c.cookies.headerFor(c.at) == ""
		mayBePortal := !resp.verified && c.at != c.URL // A captive portal redirects to its own page.
		outcome.Repeatable = isPlainGet && !mayBePortal
	}
	outcome.NameIsMissing = isMissingName(err)
	end(outcome)
	return resp, err
}

// unreachable returns why a request must not be sent, if the network has been given up on for it.
func unreachable(condition health.Condition, at *url.URL) error {
	switch {
	case errors.Is(condition.Down, errOnlyPrivate):
		return errOnlyPrivate
	case condition.Down != nil:
		return networkFailure("the network does not work: " + condition.Down.Error())
	case condition.PlainDown != nil && at.Scheme == "http":
		return networkFailure("the network does not work for http: " + condition.PlainDown.Error())
	case condition.Intercepted && at.Hostname() == health.KnownHost:
		return networkFailure(health.KnownHost + " is out of reach")
	}
	return nil
}

// mayBeTheNetwork leaves out the errors that arise before anything is dialled.
func mayBeTheNetwork(ctx context.Context, err error) bool {
	known, isKnown := errors.AsType[*failure](err)
	isOwnRefusal := isKnown && known != errTimeout && known != errProxyRefused
	wasDialled := !WasRejected(err) && !isOwnRefusal
	return err != nil && ctx.Err() == nil && wasDialled
}

// isProof reports whether an error, on a healthy network, shows that a link is dead.
func isProof(err error) bool {
	if err == nil {
		return false
	}
	return isMissingName(err) || Explain(err).Status == verdict.Broken
}

// A healthClient sends the requests of package health.
type healthClient struct {
	exchange   exchange
	inFlight   *semaphore.Weighted
	transports *transportFactory // nil if the caller brought a transport
}

// isMissing only looks the name up, unless a request is the only way to the resolver.
func (t healthClient) isMissing(ctx context.Context, hostname string) bool {
	ctx, cancel := context.WithTimeout(ctx, t.exchange.timeout)
	defer cancel()
	var err error
	if t.transports != nil {
		_, err = t.transports.lookUp(ctx, "ip", hostname)
	} else {
		_, err = t.get(ctx, &url.URL{Scheme: "https", Host: hostname, Path: "/robots.txt"})
	}
	return isMissingName(err)
}

func (t healthClient) get(ctx context.Context, u *url.URL) (*Response, error) {
	req := &Request{URL: u, Want: func(*Response) int64 { return errorBodyBytes }}
	return t.exchange.do(ctx, &call{req, u, new(cookieJar)})
}

// getForCheck counts among the requests in flight. It neither waits for a slot nor keeps one for
// more than a moment, so that a health check and requests that hang cannot hold each other up.
func (t healthClient) getForCheck(ctx context.Context, u *url.URL) (health.Answer, error) {
	const moment = time.Second
	waiting, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	if t.inFlight.Acquire(waiting, 1) == nil {
		release := sync.OnceFunc(func() { t.inFlight.Release(1) })
		defer release()
		defer time.AfterFunc(moment, release).Stop()
	}
	resp, err := t.get(ctx, u)
	switch {
	case err == nil:
		return health.Answer{Status: resp.Status, Location: resp.Header.Get("Location"), Body: resp.Body}, nil
	case ctx.Err() != nil || errors.Is(err, errTimeout):
		return health.Answer{}, errors.New(u.Host + " does not answer")
	case Explain(err).Reason == verdict.PrivateAddress:
		return health.Answer{}, errOnlyPrivate
	}
	return health.Answer{}, fmt.Errorf("%s cannot be reached (%s)", u.Host, Explain(err).Detail)
}
