package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
)

// strayRefusals is how often a token that has worked is tried again. GitHub gives good tokens a 401 now and then.
const strayRefusals = 2

// KeepsToken reports whether there is a token to use, now or after a pause. One that has never worked is refused for good.
func (c *Client) KeepsToken() bool { return c.tokenHasWorked.Load() || c.hasToken() }

func (c *Client) hasToken() bool { return c.HasTokenFor("") }

// HasTokenFor reports whether there is a token to use now for an owner, or for an OWNER/NAME.
func (c *Client) HasTokenFor(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	isPauseOver := c.tokenHasWorked.Load() && !time.Now().Before(c.tokenPausedUntil)
	isTaken := c.tokenPausedUntil.IsZero() || isPauseOver
	return c.opts.Token != "" && isTaken && !c.barred[strings.ToLower(ownerOf(name))]
}

// TokenIsSpent reports whether neither GraphQL nor REST will answer the token for now.
func (c *Client) TokenIsSpent() bool { return c.graphQuota.isOut() && c.restQuota.isOut() }

// HasSpentQuota reports whether GraphQL or REST will not answer the token for now.
func (c *Client) HasSpentQuota() bool { return c.graphQuota.isOut() || c.restQuota.isOut() }

func ownerOf(repo string) string {
	owner, _, _ := strings.Cut(repo, "/")
	return owner
}

// send makes a request against a quota. Its error is [network.ErrQuotaSpent] if that is out.
// It stops using a token that is refused: to repeat a bad one locks its owner out.
func (c *Client) send(ctx context.Context, q *quota, req network.Request) (*network.Response, error) {
	req.Want = network.WholeBody
	req.Inspect = readLimit
	req.Quota = q.Quota
	req.Header.Set("X-Github-Api-Version", version)
	if !q.usesToken {
		return c.http.Do(ctx, req)
	}
	req.Token = c.opts.Token
	for refusals := 0; ; refusals++ {
		resp, err := c.http.Do(ctx, req)
		if err != nil {
			return nil, err
		}
		if resp.OK() {
			c.tokenHasWorked.Store(true)
		}
		// A 403 from REST is about what was asked for.
		isGraphForbidden := resp.Status == http.StatusForbidden && req.URL.Path == graphPath
		if resp.Status != http.StatusUnauthorized && !isGraphForbidden {
			return resp, nil
		}
		if !c.hasToken() || !c.tokenHasWorked.Load() || refusals == strayRefusals {
			c.pauseToken()
			return resp, nil
		}
		if err := network.BackOff(ctx, refusals+1); err != nil {
			return nil, err
		}
	}
}

func (c *Client) pauseToken() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokenPausedUntil.IsZero() {
		c.opts.Warn("GitHub refused the token; going on without it")
	}
	c.tokenPausedUntil = time.Now().Add(downTime)
}

func (c *Client) dropTokenFor(owner string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.barred[owner] {
		c.barred[owner] = true
		c.opts.Warn(owner + " does not accept the GitHub token; its links are checked without it")
	}
}
