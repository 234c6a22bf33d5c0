package fetch

import (
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/health"
	"github.com/linkvet/linkvet/check/verdict"
)

// silence is how long a request may go unanswered before the network is probed.
const silence = 3 * time.Second

// attemptOnSoundNetwork makes an attempt, and keeps the network's health informed.
// When a host first fails, the network is probed before the failure is returned.
func (v *visit) attemptOnSoundNetwork(ctx context.Context, h *host, at *url.URL) (*Response, error) {
	if IsPrivateHost(at.Hostname()) {
		// These answer or fail whatever the state of the internet.
		return v.attempt(ctx, h, at)
	}
	for {
		if err := v.unreachable(at); err != nil {
			return nil, err
		}
		failedBefore := h.failsOnSoundNetwork.Load()
		resp, err := v.attempt(ctx, h, at)
		switch {
		case err == nil:
			h.failsOnSoundNetwork.Store(false)
			v.recordReply(resp)
			return resp, nil
		case ctx.Err() != nil || !mayBeTheNetwork(err):
			return nil, err
		}
		v.Health.Use()
		v.Health.Doubt()
		if !failedBefore && !h.period.Await(ctx, v.Health.Mark()) {
			return nil, errNoNetwork
		}
		h.failsOnSoundNetwork.Store(true)
		if isMissingName(err) {
			err = errNoSuchHost
		}
		switch {
		case Explain(err).Status != verdict.Broken:
			return nil, err
		case v.Health.Condition().Restricted:
			return nil, networkFailure(Explain(err).Detail + ", but that proves nothing where " + knownHost + " is out of reach too")
		case failedBefore:
			return nil, err
		}
		// A blip may have ended just before the probe, so proof takes a second failure after it.
	}
}

// unreachable returns why a request must not be sent, if the network has been given up on for it.
func (c *Client) unreachable(at *url.URL) error {
	switch condition := c.Health.Condition(); {
	case errors.Is(condition.Down, errOnlyPrivate):
		return errOnlyPrivate
	case condition.Down != nil:
		return networkFailure("the network does not work: " + condition.Down.Error())
	case condition.PlainDown != nil && at.Scheme == "http":
		return networkFailure("the network does not work for http: " + condition.PlainDown.Error())
	case condition.Restricted && at.Hostname() == knownHost:
		return networkFailure(knownHost + " is out of reach")
	}
	return nil
}

func (v *visit) recordReply(resp *Response) {
	v.prober.recordReply(resp, resp.URL == v.req.URL && v.req.Body == nil)
	if !v.opts.TrustReplies {
		v.Health.Use()
	}
}

// watchSilence has the network probed if a request to a public host stays unanswered until stop.
func (c *Client) watchSilence(at *url.URL) (stop func() bool) {
	return time.AfterFunc(silence, func() {
		if !IsPrivateHost(at.Hostname()) {
			c.Health.Use()
		}
	}).Stop
}

// probeWithinLimit counts a probe's requests, one for each scheme, among those in
// flight. It neither waits for their slots nor keeps them for more than a moment,
// so that a probe and requests that hang cannot hold each other up.
func (c *Client) probeWithinLimit(ctx context.Context) health.Condition {
	const moment = time.Second
	slots := int64(min(2, c.opts.Concurrency))
	waiting, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	if c.slots.Acquire(waiting, slots) == nil {
		release := sync.OnceFunc(func() { c.slots.Release(slots) })
		defer release()
		defer time.AfterFunc(moment, release).Stop()
	}
	return c.prober.probe(ctx)
}
