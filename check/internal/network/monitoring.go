package network

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/verdict"
)

// sendMonitored holds a host's first failure back until a health check has passed.
func (c *Client) sendMonitored(ctx context.Context, req *call) (*Response, error) {
	if IsPrivateHost(req.at.Hostname()) {
		return c.sendLimited(ctx, req) // These answer or fail whatever the state of the internet.
	}
	period, err := c.Period(ctx)
	if err != nil {
		return nil, err
	}
	wasFailing := period.IsFailing(req.at.Host)
	resp, err := c.sendAndRecord(ctx, period, req)
	if !wasFailing && mayBeTheNetwork(ctx, err) {
		if !period.ConfirmFailure(ctx, req.at.Host) {
			return nil, errNoNetwork
		}
		// A brief outage may have ended just before the check, so proof takes a second failure after it.
		if isProof(err) && !c.Condition().Restricted {
			resp, err = c.sendAndRecord(ctx, period, req)
		}
	}
	if isMissingName(err) {
		err = errNoSuchHost
	}
	switch condition := c.Condition(); {
	case isProof(err) && condition.Restricted:
		return nil, networkFailure(Explain(err).Detail + ", but that proves nothing where " +
			health.KnownHost + " is out of reach too")
	case errors.Is(err, errNoSuchHost) && condition.DNSFiltered:
		return nil, networkFailure(err.Error() + ", but the resolver says that of " + health.KnownName + " too")
	}
	return resp, err
}

func (c *Client) sendAndRecord(ctx context.Context, period *health.Period, req *call) (*Response, error) {
	if err := unreachable(c.Condition(), req.at); err != nil {
		return nil, err
	}
	end := period.Use()
	outcome := health.Exchange{URL: req.at}
	resp, err := c.sendLimited(ctx, req)
	if err == nil {
		outcome.Status = resp.Status
		outcome.Verified = resp.verified
		isPlainGet := req.Body == nil && req.Quota == nil && req.cookies.headerFor(req.at) == ""
		mayBePortal := !resp.verified && req.at != req.URL // A captive portal redirects to its own page.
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

// AskControlHost returns what comes of one request to a site outside GitHub that is known to be up.
func (c *Client) AskControlHost(ctx context.Context) verdict.Verdict {
	resp, err := c.Do(ctx, Request{URL: &url.URL{Scheme: "https", Host: ControlHost, Path: "/"}, NoRetry: true, NoWait: true})
	if err != nil {
		return Explain(err)
	}
	return resp.Verdict()
}

// isMissing only looks the name up, unless a request is the only way to the resolver.
func (c *Client) isMissing(ctx context.Context, hostname string) bool {
	ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout)
	defer cancel()
	var err error
	if c.connections != nil {
		_, err = c.connections.lookUp(ctx, "ip", hostname)
	} else {
		_, err = c.exchange(ctx, healthCheck(&url.URL{Scheme: "https", Host: hostname, Path: "/robots.txt"}))
	}
	return isMissingName(err)
}

func healthCheck(u *url.URL) *call {
	request := &Request{URL: u, Want: func(*Response) int64 { return errorBodyBytes }}
	return &call{Request: request, at: u, cookies: new(cookieJar), isHealthCheck: true}
}

// getForCheck counts among the requests in flight. It neither waits for a slot nor keeps one for
// more than a moment, so that a health check and requests that hang cannot hold each other up.
func (c *Client) getForCheck(ctx context.Context, u *url.URL) (health.Answer, error) {
	const moment = time.Second
	waiting, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	release := sync.OnceFunc(c.ReserveSlot(waiting))
	defer release()
	defer time.AfterFunc(moment, release).Stop()

	resp, err := c.exchange(ctx, healthCheck(u))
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
