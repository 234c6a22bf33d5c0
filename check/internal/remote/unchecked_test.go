package remote_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"code.dny.dev/ssrf"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

func TestRunThatCheckedTooLittleIsNotTrusted(t *testing.T) {
	const oneHost, manyHosts, gitHub = "https://b.org/%d", "https://b%d.org/", "https://github.com/o/r%d"
	const servedOnWeb, servedOnGitHub = "https://a.org/%d", "https://github.com/many/r%d"
	for _, c := range []struct {
		failing string
		failed  int
		serving string
		served  int
		trusted bool
	}{
		{gitHub, 2, servedOnWeb, 1, false}, {gitHub, 2, servedOnWeb, 2, true},
		{oneHost, 19, servedOnWeb, 1, false}, {oneHost, 10, servedOnWeb, 0, true},
		{manyHosts, 30, servedOnWeb, 29, false}, {manyHosts, 30, servedOnWeb, 30, true},
		{manyHosts, 5, servedOnGitHub, 50, false}, {manyHosts, 4, servedOnGitHub, 0, true},
	} {
		for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusInternalServerError} {
			refusal := checktest.Reply(status, "")
			n := githubtest.GitHub{}.Network(checktest.Routes{"a.org/": file, "github.com/o/": refusal, "/": refusal})
			links := slices.Concat(checktest.Numbered(c.failing, c.failed), checktest.Numbered(c.serving, c.served))
			if o := checktest.Run(t, n, check.Options{}, links...); (o.Err == nil) != c.trusted {
				t.Errorf("%+v with %d: the error is %v", c, status, o.Err)
			}
		}
	}
}

func TestCausesAddUp(t *testing.T) {
	n := checktest.Routes{
		"a.org/": checktest.Reply(http.StatusUnauthorized, ""), "b.org/": checktest.Reply(http.StatusTeapot, ""),
		"c.org/": checktest.Hang, "d.org/": file,
	}.Network()
	var links []string
	for _, host := range []string{"a", "b", "c", "d"} {
		links = append(links, checktest.Numbered("https://"+host+".org/%d", 5)...)
	}
	o := checktest.Run(t, n, check.Options{}, links...)
	if !errors.Is(o.Err, check.ErrUnchecked) || !strings.Contains(o.Err.Error(), "(15 of 20)") {
		t.Errorf("the error is %v", o.Err)
	}
}

func TestMissingNamesCountOnlyIfTheResolverKnowsOthers(t *testing.T) {
	for known, want := range map[string]string{"doi.org": "broken no-such-host", "a.org": "unverified no-network"} {
		n := checktest.Routes{"/": file}.Network()
		n.Fail = func(r *http.Request) error {
			if r.URL.Host == known {
				return nil
			}
			return &net.DNSError{Name: r.URL.Host, IsNotFound: true}
		}
		o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://h%d.org/", 40)...)
		checktest.AssertEqual(t, o.Tally(), map[string]int{want: 40})
		checktest.AssertEqual(t, errors.Is(o.Err, check.ErrNoNetwork), known != "doi.org")
	}
}

func TestSmallRunBehindAFilterIsNotTrusted(t *testing.T) {
	for name, refusal := range map[string]error{
		"403":             nil,
		"reset":           syscall.ECONNRESET,
		"names refused":   &net.DNSError{Name: "a.org", IsTemporary: true},
		"own certificate": &tls.CertificateVerificationError{Err: x509.UnknownAuthorityError{}},
		"private address": &net.OpError{Op: "dial", Err: ssrf.ErrProhibitedIP},
	} {
		for _, isFiltered := range []bool{false, true} {
			routes := checktest.Routes{
				"/": checktest.Reply(http.StatusForbidden, ""), "github.com/": checktest.Reply(http.StatusOK, "User-agent: *"),
			}
			if !isFiltered {
				routes["doi.org/"] = file
			}
			n := routes.Network()
			n.ShowsTests = true
			n.Fail = func(r *http.Request) error {
				if routes[r.URL.Host+"/"] != nil {
					return nil
				}
				return refusal
			}
			for _, links := range []int{1, 9} {
				o := checktest.Run(t, n, check.Options{}, checktest.Numbered("https://a.org/%d", links)...)
				if errors.Is(o.Err, check.ErrNoNetwork) != isFiltered || (o.Err != nil) != isFiltered {
					t.Errorf("%s, %d links, filtered %t: the error is %v", name, links, isFiltered, o.Err)
				}
			}
		}
	}
}

func TestControlHostIsAskedOnlyIfMostTargetsFailed(t *testing.T) {
	n := checktest.Routes{
		"/": checktest.Reply(http.StatusForbidden, ""), "github.com/": checktest.Reply(http.StatusOK, "User-agent: *"),
		"b.org/": file,
	}.Network()
	n.ShowsTests = true
	o := checktest.Run(t, n, check.Options{}, "https://a.org/", "https://b.org/")
	checktest.AssertEqual(t, o.Err, nil)
	checktest.AssertEqual(t, len(n.Requests("doi.org")), 0)
}
