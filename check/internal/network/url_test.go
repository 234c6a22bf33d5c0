package network

import (
	"bufio"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
)

func TestParseReadsAsABrowserDoes(t *testing.T) {
	for text, want := range map[string]string{
		`https://a.org/docs\setup`:        "https://a.org/docs/setup",
		`https:\\a.org\x`:                 "https://a.org/x",
		"http:/a.org/x":                   "http://a.org/x",
		"https:///a.org/x":                "https://a.org/x",
		"https://a.org/web/%2e%2E/x/./y":  "https://a.org/x/y",
		" HTTPS://A.org:443\t/x\n ":       "https://a.org/x",
		"http://my_blog.schön.org":        "http://my_blog.xn--schn-7qa.org/",
		"http://faß.de/":                  "http://xn--fa-hia.de/",
		"http://-a-.ｏｒｇ/":                 "http://-a-.org/",
		"http://0x7f.1/":                  "http://127.0.0.1/",
		"http://[::FFFF:1]:81/":           "http://[::ffff:1]:81/",
		"https://a.org/a|b%2Fc?t=a|b#x|y": "https://a.org/a|b%2Fc?t=a|b#x|y",
		"https://a.org/100%/é?5%#5%":      "https://a.org/100%/%C3%A9?5%#5%",
		"https://a.org/caf\xe9":           "https://a.org/caf%E9",
		"https://a.org/x?":                "https://a.org/x?",
		"https://me:p@ss@a.org/":          "https://me:p%40ss@a.org/",

		"https://a.org:99999/": "", "https://": "", "https://a b.org/": "", "http://1.2.3.4.5/": "",
		"ftp://a.org/": "", "/x": "", "https:/a.org/": "", "HTTPS:a.org": "",
		"https://a|b.org/": "", "https://a%ff.org/": "", "https://xn--a.org/": "",
		"https://[x]/": "", "https://a\u2028b.org/": "",
	} {
		got := ""
		if u, err := Parse(text); err == nil {
			got = Address(u)
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

func TestAddressFollowsAChangedPath(t *testing.T) {
	u, _ := Parse("https://a.org/a|b#c")
	u.Path, u.Fragment = "/x y", ""
	if got := Address(u); got != "https://a.org/x%20y" {
		t.Errorf("the address is %s", got)
	}
}

func TestAnAddressReadsAsItself(t *testing.T) {
	pieces := strings.Fields(`a é / \ . .. %2e %2F % | ? # @ : [ ] ^ { ' " 1`)
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The seed makes the test repeatable.
	for range 5000 {
		text := "https://"
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		if u, err := Parse(text); err == nil {
			if again, err := Parse(Address(u)); err != nil || Address(again) != Address(u) {
				t.Fatalf("%s is read as %s, and that as %v, %v", text, Address(u), again, err)
			}
		}
	}
}

func TestRequestLine(t *testing.T) {
	for text, want := range map[string]struct{ direct, proxied string }{
		"http://a.org/a%2Fb#c":     {"/a%2Fb", "http://a.org/a%2Fb"},
		"http://a.org/a|b%2F?c=d|": {"/a|b%2F?c=d|", "http://a.org/a|b%2F?c=d|"},
		"http://a.org/unit-%/":     {"/unit-%/", "http://a.org/unit-%/"},
		"http://a.org//a|b":        {"http://a.org//a|b", "http://a.org//a|b"},
	} {
		u, _ := Parse(text)
		request := &http.Request{Method: http.MethodGet, URL: forSending(u)}
		var direct, proxied strings.Builder
		if request.Write(&direct) != nil || forProxy(request).WriteProxy(&proxied) != nil {
			t.Fatalf("%s cannot be sent", text)
		}
		for sent, target := range map[string]string{direct.String(): want.direct, proxied.String(): want.proxied} {
			if line, _ := bufio.NewReader(strings.NewReader(sent)).ReadString('\n'); line != "GET "+target+" HTTP/1.1\r\n" {
				t.Errorf("%s is sent as %q, want %s", text, line, target)
			}
		}
	}
}
