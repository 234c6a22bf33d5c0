package health

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	// KnownHost is the one host that linkvet expects every network to reach.
	KnownHost = "github.com"
	// KnownName is not GitHub's and is meant to last, so a resolver that lacks it is denying names that exist.
	KnownName = "doi.org"
	// missingPath exists on no host.
	missingPath = "/linkvet-network-check-7d3a91c4"
	// restrictedTimeout is for the known host, once it has been found out of reach.
	restrictedTimeout = 2 * time.Second
)

// A Condition is what a check found. The zero Condition is a healthy network.
type Condition struct {
	// Down says why nothing that the network answers can be believed.
	Down error
	// PlainDown says the same of http alone, where https works.
	PlainDown error
	// Restricted means that the known host is out of reach while others answer,
	// as behind a firewall. Replies count, but a missing name proves nothing.
	Restricted bool
	// Intercepted means that, besides, something else answers in the known host's place.
	Intercepted bool
	// DNSFiltered means that the resolver denies KnownName, so that a missing name proves nothing.
	DNSFiltered bool
	// recovered means that the network was down when the check began, and works again.
	recovered bool
}

// An Answer is the reply to a check's request.
type Answer struct {
	Status   int
	Location string
	Body     []byte // its beginning
}

func (a Answer) isOK() bool { return a.Status/100 == 2 }

// isRefusal reports whether a status is one that a failed proxy could give for any host.
func isRefusal(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// A wrongAnswerError is a reply that the host itself would not have sent, unless it is busy.
type wrongAnswerError struct {
	host   string
	status int
}

func (e *wrongAnswerError) Error() string {
	if e.status < http.StatusMultipleChoices {
		return fmt.Sprintf("a page that %s lacks was answered with %d", e.host, e.status)
	}
	return fmt.Sprintf("a page that %s has was answered with %d", e.host, e.status)
}

// runCheck runs one health check. before is what the last one found.
func (m *Monitor) runCheck(ctx context.Context, before Condition) (now Condition) {
	began := time.Now()
	seen := m.takeSigns()
	timeout := m.opts.Timeout
	if before.Restricted {
		timeout = min(timeout, restrictedTimeout)
	}
	var parallel sync.WaitGroup
	var plainErr error
	if seen.usedPlain || before.PlainDown != nil {
		parallel.Go(func() { plainErr = m.checkKnownHost(ctx, "http", timeout) })
	}
	if seen.missedName || before.DNSFiltered {
		parallel.Go(func() { now.DNSFiltered = m.opts.IsMissing(ctx, KnownName) })
	}
	err := m.checkKnownHost(ctx, "https", timeout)
	parallel.Wait()

	wrong, answered := errors.AsType[*wrongAnswerError](err)
	isBusy := answered && isRefusal(wrong.status)
	isCatchAll := answered && wrong.status < http.StatusMultipleChoices
	switch {
	case err == nil:
		// Where http gets no reply, it gets no false one either.
		if _, answered := errors.AsType[*wrongAnswerError](plainErr); answered && !m.isOnlyBusy(plainErr, "http") {
			now.PlainDown = plainErr
		}
	case m.isOnlyBusy(err, "https"):
	case isCatchAll || !m.doOtherHostsAnswer(ctx, began, answered):
		now.Down = err
	case !before.Restricted && m.checkKnownHost(ctx, "https", restrictedTimeout) == nil:
		now.recovered = true // The other host may have answered only after a brief outage had ended.
	case !isBusy:
		now.Restricted = true
		now.Intercepted = answered
	}
	return now
}

func (m *Monitor) checkKnownHost(ctx context.Context, scheme string, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	robots := &url.URL{Scheme: scheme, Host: KnownHost, Path: "/robots.txt"}
	answer, err := m.opts.Get(ctx, robots)
	isRobotsFile := answer.isOK() && bytes.Contains(bytes.ToLower(answer.Body), []byte("user-agent:"))
	redirectsToHTTPS := scheme == "http" && answer.Location == "https://"+KnownHost+robots.Path
	if err != nil || isRobotsFile || redirectsToHTTPS {
		return err
	}
	return m.verifyNotCatchAll(ctx, robots, answer)
}

// verifyNotCatchAll is given the answer for a page that exists, and fails unless the host also knows one that does not.
func (m *Monitor) verifyNotCatchAll(ctx context.Context, page *url.URL, answer Answer) error {
	if !answer.isOK() {
		return &wrongAnswerError{page.Host, answer.Status}
	}
	missing, err := m.opts.Get(ctx, &url.URL{Scheme: page.Scheme, Host: page.Host, Path: missingPath})
	if err == nil && missing.Status < http.StatusBadRequest {
		return &wrongAnswerError{page.Host, min(missing.Status, answer.Status)}
	}
	return err
}
