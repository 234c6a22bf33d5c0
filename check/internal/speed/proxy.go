package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

// fakeDomain has the sites of the workloads. Both programs would skip a name that is reserved for examples.
const fakeDomain = "linkvet-speed.net"

// A proxy takes every CONNECT request to one TLS server, whichever host it names.
type proxy struct {
	front, back *httptest.Server
	// authorityFile has the certificate that the programs are to trust.
	authorityFile string
	latency       atomic.Int64
	requests      atomic.Int64
}

func startProxy(authorityFile string) (*proxy, error) {
	certificate, err := newCertificate(authorityFile)
	if err != nil {
		return nil, err
	}
	p := &proxy{authorityFile: authorityFile}
	fakes := githubtest.GitHub{}.Network(checktest.Routes{
		"github.com/robots.txt": checktest.Reply(http.StatusOK, "User-agent: *"),
		"/posts/{number}":       servePost,
	}).Handler
	p.back = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.requests.Add(1)
		time.Sleep(time.Duration(p.latency.Load()))
		fakes.ServeHTTP(w, r)
	}))
	p.back.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	p.back.EnableHTTP2 = true
	p.back.Config.ErrorLog = log.New(io.Discard, "", 0) // A program that ends leaves handshakes unfinished.
	p.back.StartTLS()
	p.front = httptest.NewServer(http.HandlerFunc(p.tunnel))
	return p, nil
}

func servePost(w http.ResponseWriter, r *http.Request) {
	title := "Post " + r.PathValue("number")
	checktest.Page(title, "<h1>"+title+"</h1>"+strings.Repeat("<p>Some words about kettles and their lids.", 50))(w, r)
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.Error(w, "only https is served", http.StatusBadGateway)
		return
	}
	server, err := new(net.Dialer).DialContext(r.Context(), "tcp", p.back.Listener.Addr().String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	// Either side ends the tunnel by closing it.
	go func() {
		defer client.Close()
		_, _ = io.Copy(client, server)
	}()
	_, _ = io.Copy(server, client)
}

func (p *proxy) reset(latency time.Duration) {
	p.latency.Store(int64(latency))
	p.requests.Store(0)
}

// environment also keeps the user's own token from the programs.
func (p *proxy) environment() []string {
	return []string{
		"HTTPS_PROXY=" + p.front.URL, "HTTP_PROXY=" + p.front.URL, "NO_PROXY=",
		"https_proxy=" + p.front.URL, "http_proxy=" + p.front.URL, "no_proxy=",
		"SSL_CERT_FILE=" + p.authorityFile, "LINKVET_ALLOW_PRIVATE=true",
		"GITHUB_TOKEN=" + githubtest.Token, "GH_TOKEN=" + githubtest.Token,
	}
}

func (p *proxy) Close() {
	p.front.Close()
	p.back.Close()
}

// newCertificate returns one for every fake host, and writes that of the authority which signed it.
func newCertificate(authorityFile string) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	expiry := time.Now().Add(24 * time.Hour)
	authority := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "linkvet's benchmark"}, NotAfter: expiry,
		NotBefore: time.Now(), IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(2), NotBefore: time.Now(), NotAfter: expiry,
		DNSNames: []string{"*." + fakeDomain, "github.com", "*.github.com", "*.githubusercontent.com"},
	}
	authorityDER, authorityErr := x509.CreateCertificate(rand.Reader, authority, authority, key.Public(), key)
	leafDER, leafErr := x509.CreateCertificate(rand.Reader, leaf, authority, key.Public(), key)
	writeErr := os.WriteFile(authorityFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authorityDER}), 0o600)
	return tls.Certificate{Certificate: [][]byte{leafDER}, PrivateKey: key}, errors.Join(authorityErr, leafErr, writeErr)
}
