package network

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// issue signs a certificate for one address, with its own key if it has no issuer.
func issue(t *testing.T, issuer *tls.Certificate, address string, lifeLeft time.Duration) *tls.Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.ParseIP(address)},
		NotBefore: time.Now().Add(-48 * time.Hour), NotAfter: time.Now().Add(lifeLeft),
		IsCA: true, BasicConstraintsValid: true,
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: private}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, public, issuer.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}
}

func TestCertificates(t *testing.T) {
	const loopback = "127.0.0.1"
	root := issue(t, nil, loopback, time.Hour)
	roots := x509.NewCertPool()
	roots.AddCert(root.Leaf)
	for name, c := range map[string]struct {
		certificate *tls.Certificate
		want        verdict.Reason
	}{
		"sound":          {issue(t, root, loopback, time.Hour), ""},
		"expired":        {issue(t, root, loopback, -time.Hour), verdict.BadCertificate},
		"another host's": {issue(t, root, "127.0.0.2", time.Hour), verdict.BadCertificate},
		"self-signed":    {issue(t, nil, loopback, time.Hour), verdict.BadCertificate},
		"missing intermediate": {
			issue(t, issue(t, root, loopback, time.Hour), loopback, time.Hour), verdict.UntrustedCertificate,
		},
	} {
		server := httptest.NewUnstartedServer(http.NotFoundHandler())
		server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{*c.certificate}},
			log.New(io.Discard, "", 0)
		server.StartTLS()
		var got verdict.Reason
		if _, err := get(t, server.URL,
			Options{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}); err != nil {
			got = Explain(err).Reason
		}
		server.Close()
		if got != c.want {
			t.Errorf("%s: the reason is %q, want %q", name, got, c.want)
		}
	}
}
