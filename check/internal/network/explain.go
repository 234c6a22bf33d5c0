package network

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

// A failure is an error whose meaning for a link is already known.
type failure struct {
	reason verdict.Reason
	text   string
}

func (f *failure) Error() string { return f.text }

var (
	errInvalidURL     = &failure{verdict.InvalidURL, "the address is malformed"}
	errPrivateAddress = &failure{verdict.PrivateAddress, "the host is on a private network; --allow-private checks it"}
	errOnlyPrivate    = &failure{
		verdict.PrivateAddress, "even " + health.KnownHost +
			" resolves to a private address, as behind a portal; if you trust this network, pass --allow-private",
	}
	errRedirectLoop = &failure{verdict.RedirectLoop, "the redirects never reach a page"}
	errNoSuchHost   = &failure{verdict.NoSuchHost, "the host name does not exist"}
	errNoNetwork    = networkFailure("the network does not work")
	errProxyRefused = networkFailure("the proxy refused the request")
	errTimeout      = &failure{verdict.Timeout, "no answer"}
)

// networkFailure is for a request that our own side has kept from an answer.
func networkFailure(text string) *failure { return &failure{verdict.NoNetwork, text} }

// shortages are the errors by which this machine says that it has run out of something.
var shortages = []error{syscall.EMFILE, syscall.ENFILE, syscall.ENOBUFS, syscall.ENOMEM}

// ownFault returns what went wrong on our side of a connection, or "".
func ownFault(err error) string {
	for _, shortage := range shortages {
		// The resolver keeps only the text of its errors.
		if errors.Is(err, shortage) || strings.HasSuffix(err.Error(), shortage.Error()) {
			return "this machine has run short: " + shortage.Error()
		}
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		return "the proxy cannot be reached"
	}
	return ""
}

func isMissingName(err error) bool {
	dnsErr, ok := errors.AsType[*net.DNSError](err)
	return ok && dnsErr.IsNotFound && ownFault(err) == ""
}

// WasRejected reports whether an error is that of a request that the rate limiter or a circuit breaker did not send.
func WasRejected(err error) bool {
	_, ok := errors.AsType[*ratelimit.RejectedError](err)
	return ok
}

// Explain returns what an error from this package means for a link.
func Explain(err error) verdict.Verdict {
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		err = errPrivateAddress
	}
	if known, ok := errors.AsType[*failure](err); ok {
		return verdict.For(known.reason, err.Error())
	}
	if rejected, ok := errors.AsType[*ratelimit.RejectedError](err); ok {
		return rejected.Verdict
	}
	if errors.Is(err, health.ErrUnstable) {
		return verdict.For(verdict.NoNetwork, err.Error())
	}
	if fault := ownFault(err); fault != "" {
		return verdict.For(verdict.NoNetwork, fault)
	}
	if errors.Is(err, context.Canceled) || err == context.DeadlineExceeded { //nolint:errorlint // A dial that timed out also "is" the latter.
		return verdict.For(verdict.Interrupted, verdict.Interrupted.Meaning())
	}
	if certErr, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return explainCertificate(certErr)
	}
	if dnsErr, ok := errors.AsType[*net.DNSError](err); ok {
		return verdict.For(verdict.DNSFailure, "the look-up of "+dnsErr.Name+" failed")
	}
	return verdict.For(verdict.ConnectionFailed, "the connection failed: "+connectionFault(err))
}

// connectionFault names the cause only if no connection was made. How one ends, by a
// reset, an EOF or a GOAWAY for some stream, depends on timing.
func connectionFault(err error) string {
	op, isOp := errors.AsType[*net.OpError](err)
	isDial := isOp && op.Op == "dial"
	wasNotMade := isDial || errors.Is(err, errNoTunnel)
	for errors.Unwrap(err) != nil { // The innermost error has no port numbers.
		err = errors.Unwrap(err)
	}
	if wasNotMade || strings.HasPrefix(err.Error(), "tls: ") {
		return err.Error()
	}
	return "it ended without a valid reply"
}

// explainCertificate calls a certificate bad only if a browser would too.
// Browsers fetch a missing intermediate, and may know roots that we do not.
func explainCertificate(err *tls.CertificateVerificationError) verdict.Verdict {
	if wrongHost, ok := errors.AsType[x509.HostnameError](err); ok {
		return verdict.For(verdict.BadCertificate, "the certificate is not for "+wrongHost.Host)
	}
	if len(err.UnverifiedCertificates) > 0 {
		leaf := err.UnverifiedCertificates[0]
		if time.Now().After(leaf.NotAfter) {
			return verdict.For(verdict.BadCertificate, "the certificate expired on "+leaf.NotAfter.UTC().Format(time.DateOnly))
		}
		if leaf.CheckSignature(leaf.SignatureAlgorithm, leaf.RawTBSCertificate, leaf.Signature) == nil {
			return verdict.For(verdict.BadCertificate, "the certificate is self-signed")
		}
	}
	return verdict.For(verdict.UntrustedCertificate,
		"the certificate's chain does not lead to a root known here; browsers may still accept it")
}

var reasonsByStatus = map[int]verdict.Reason{
	http.StatusNotFound:        verdict.NotFound,
	http.StatusGone:            verdict.Gone,
	http.StatusUnauthorized:    verdict.LoginRequired,
	http.StatusForbidden:       verdict.BotWall,
	http.StatusTooManyRequests: verdict.RateLimited,
}

// Verdict returns what the reply's status alone says of a link.
func (r *Response) Verdict() verdict.Verdict {
	if r.OK() {
		return verdict.Verdict{Status: verdict.OK, HTTPStatus: r.Status}
	}
	reason := cmp.Or(reasonsByStatus[r.Status], verdict.UnexpectedReply)
	if r.Status/100 == 5 {
		reason = verdict.ServerError
	}
	v := verdict.For(reason,
		strings.TrimSpace(fmt.Sprintf("%s answered %d %s", r.URL.Hostname(), r.Status, http.StatusText(r.Status))))
	v.HTTPStatus = r.Status
	return v
}
