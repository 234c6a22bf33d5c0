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

type watching struct {
	next   layer
	health *health.Monitor
}

// do holds a host's first failure back until the network has been tested.
func (w watching) do(ctx context.Context, c *call) (*Response, error) {
	if IsPrivateHost(c.at.Hostname()) {
		return w.next.do(ctx, c) // These answer or fail whatever the state of the internet.
	}
	period, err := w.health.Period(ctx)
	if err != nil {
		return nil, err
	}
	wasFailing := period.IsFailing(c.at.Host)
	resp, err := w.send(ctx, period, c)
	if !wasFailing && mayBeTheNetwork(ctx, err) {
		if !period.ConfirmFailure(ctx, c.at.Host) {
			return nil, errNoNetwork
		}
		// A blip may have ended just before the test, so proof takes a second failure after it.
		if isProof(err) && !w.health.Condition().Restricted {
			resp, err = w.send(ctx, period, c)
		}
	}
	if isMissingName(err) {
		err = errNoSuchHost
	}
	switch condition := w.health.Condition(); {
	case isProof(err) && condition.Restricted:
		return nil, networkFailure(Explain(err).Detail + ", but that proves nothing where " +
			health.KnownHost + " is out of reach too")
	case errors.Is(err, errNoSuchHost) && condition.Filtered:
		return nil, networkFailure(err.Error() + ", but the resolver says that of " + health.KnownName + " too")
	}
	return resp, err
}

func (w watching) send(ctx context.Context, period *health.Period, c *call) (*Response, error) {
	if err := unreachable(w.health.Condition(), c.at); err != nil {
		return nil, err
	}
	end, outcome := period.Use(), health.Exchange{URL: c.at}
	resp, err := w.next.do(ctx, c)
	if err == nil {
		outcome.Status, outcome.Verified = resp.Status, resp.verified
		outcome.Repeatable = c.Body == nil && c.Allowance == nil &&
			c.cookies.headerFor(c.at) == "" && (resp.verified || c.at == c.URL)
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
	case condition.Barred && at.Hostname() == health.KnownHost:
		return networkFailure(health.KnownHost + " is out of reach")
	}
	return nil
}

// mayBeTheNetwork leaves out the errors that arise before anything is dialled.
func mayBeTheNetwork(ctx context.Context, err error) bool {
	known, isKnown := errors.AsType[*failure](err)
	wasDialled := !WasRejected(err) && (!isKnown || known == errTimeout || known == errProxyRefused)
	return err != nil && ctx.Err() == nil && wasDialled
}

// isProof reports whether an error, on a sound network, shows that a link is dead.
func isProof(err error) bool {
	return err != nil && (isMissingName(err) || Explain(err).Status == verdict.Broken)
}

// A tester sends the requests of package health.
type tester struct {
	exchange exchange
	inFlight *semaphore.Weighted
	router   *router // nil if the caller brought a transport
}

// isMissing only looks the name up, unless a request is the only way to the resolver.
func (t tester) isMissing(ctx context.Context, hostname string) bool {
	ctx, cancel := context.WithTimeout(ctx, t.exchange.timeout)
	defer cancel()
	var err error
	if t.router != nil {
		_, err = t.router.lookUp(ctx, "ip", hostname)
	} else {
		_, err = t.get(ctx, &url.URL{Scheme: "https", Host: hostname, Path: "/robots.txt"})
	}
	return isMissingName(err)
}

func (t tester) get(ctx context.Context, u *url.URL) (*Response, error) {
	req := &Request{URL: u, Want: func(*Response) int64 { return errorBodyBytes }}
	return t.exchange.do(ctx, &call{req, u, new(cookieJar)})
}

// ask counts among the requests in flight. It neither waits for a slot nor keeps one for
// more than a moment, so that a test and requests that hang cannot hold each other up.
func (t tester) ask(ctx context.Context, u *url.URL) (health.Answer, error) {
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
