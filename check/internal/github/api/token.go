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

// HasToken reports whether there is a token that GitHub has not refused.
func (c *Client) HasToken() bool {
	token, _ := c.presentToken()
	return token != ""
}

// KeepsToken reports whether there is a token to use, now or after a pause.
func (c *Client) KeepsToken() bool { return c.keptToken() != "" }

func (c *Client) keptToken() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token
}

// HasTokenFor reports whether there is a token to use for an owner, or for an OWNER/NAME.
func (c *Client) HasTokenFor(name string) bool {
	hasToken := c.HasToken()
	c.mu.Lock()
	defer c.mu.Unlock()
	return hasToken && !c.barred[strings.ToLower(ownerOf(name))]
}

func ownerOf(repo string) string {
	owner, _, _ := strings.Cut(repo, "/")
	return owner
}

func (c *Client) presentToken() (token string, hasWorked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().Before(c.tokenPausedUntil) {
		return "", c.tokenHasWorked
	}
	return c.token, c.tokenHasWorked
}

// sendWithToken stops using a token that is refused: to repeat a bad one locks its owner out.
func (c *Client) sendWithToken(ctx context.Context, req network.Request) (*network.Response, error) {
	for refusals := 0; ; refusals++ {
		req.Token = c.keptToken()
		resp, err := c.http.Do(ctx, req)
		if err != nil {
			return nil, err
		}
		// A 403 from REST is about what was asked for.
		isGraphForbidden := resp.Status == http.StatusForbidden && req.URL.Path == graphPath
		if resp.Status != http.StatusUnauthorized && !isGraphForbidden {
			c.noteAnswer(resp)
			return resp, nil
		}
		if token, hasWorked := c.presentToken(); token == "" || !hasWorked || refusals == strayRefusals {
			c.dropToken()
			return resp, nil
		}
		if err := network.BackOff(ctx, refusals+1); err != nil {
			return nil, err
		}
	}
}

func (c *Client) noteAnswer(resp *network.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tokenHasWorked = c.tokenHasWorked || resp.OK()
}

// dropToken is for good only if the token has never worked.
func (c *Client) dropToken() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tokenPausedUntil.IsZero() {
		c.opts.Warn("GitHub refused the token; going on without it")
	}
	c.tokenPausedUntil = time.Now().Add(downTime)
	if !c.tokenHasWorked {
		c.token = ""
	}
}

func (c *Client) dropTokenFor(owner string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if key := strings.ToLower(owner); !c.barred[key] {
		c.barred[key] = true
		c.opts.Warn(owner + " does not accept the GitHub token; its links are checked without it")
	}
}

// dropSelection has a kind of question left to REST and pages. The first shows what GitHub said.
func (c *Client) dropSelection(selection, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.outOfScope) == 0 {
		c.opts.Warn("the GitHub token lacks a scope, so some links are checked by slower means: " + message)
	}
	c.outOfScope[selection] = true
}

func (c *Client) isInScope(selection string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.outOfScope[selection]
}
