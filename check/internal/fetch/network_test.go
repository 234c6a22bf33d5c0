package fetch

import (
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// privateNames resolves to a private address every host but the one that it names.
type privateNames struct{ except string }

func (p privateNames) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != p.except {
		return nil, errPrivateAddress
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestPrivateAddressCountsOnlyOnASoundNetwork(t *testing.T) {
	for public, want := range map[string]verdict.Reason{knownHost: verdict.PrivateAddress, "": verdict.NoNetwork} {
		synctest.Test(t, func(t *testing.T) {
			client := New(Options{
				Transport: privateNames{except: public}, TrustReplies: true, Timeout: time.Second, Concurrency: 1,
				Limits:  func(string) Limits { return Limits{Concurrency: 1} },
				Prepare: func(*http.Request) {}, Waiting: func(time.Time) {},
			})
			defer client.Close()
			_, err := client.Do(t.Context(), Request{URL: &url.URL{Scheme: "https", Host: "a.org", Path: "/"}})
			if got := Explain(err).Reason; got != want {
				t.Errorf("with %q public, the reason is %s, want %s", public, got, want)
			}
		})
	}
}
