package sanitize_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/sanitize"
)

func TestMaskHidesSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"https://u:pw@h.example/a":                             "https://u:***@h.example/a",
		"https://me@example.org:pw@h.example/a":                "https://me@example.org:***@h.example/a",
		"https://me@example.org:p/w@h.example/a":               "https://me@example.org:***@h.example/a",
		"https://u:p@ss@h.example/@scope/x":                    "https://u:***@h.example/@scope/x",
		"https://u:ab/cd@h/":                                   "https://u:***@h/",
		"https://u:ab#cd@h.example":                            "https://u:***@h.example",
		"https://u:a?b/c@d@h.example/?to=me@example.org":       "https://u:***@h.example/?to=me@example.org",
		"https://u:a@b/c@h.example/":                           "https://u:***@h.example/",
		"https://u:123/cd@h.example/":                          "https://u:***@h.example/",
		"https://u:/cd/@h.example/":                            "https://u:***@h.example/",
		`https://u:a"b<c@h.example/`:                           "https://u:***@h.example/",
		"https://u:pw@registry/pkg@1.2.3":                      "https://u:***@registry/pkg@1.2.3",
		"https://glpat-abc@h.example":                          "https://***@h.example",
		"https://0a1b2c3d4e5f6a7b8c9d@h.example":               "https://***@h.example",
		"https://abc:x-oauth-basic@h.example":                  "https://***:***@h.example",
		"https://key:@h.example":                               "https://***:@h.example",
		`"https:\/\/u:pw@h.example\/a?b=1\u0026token=x"`:       `"https:\/\/u:***@h.example\/a?b=1\u0026token=***"`,
		"https://a.example/2020/https://u:pw@h.example":        "https://a.example/2020/https://u:***@h.example",
		"see //u:a@h.example, or (ftp://v:b@[::1]:21).":        "see //u:***@h.example, or (ftp://v:***@[::1]:21).",
		"https://h.example/?token=abc&page=2#top":              "https://h.example/?token=***&page=2#top",
		"https://h.example/?a=1&amp;Private_Token=abc":         "https://h.example/?a=1&amp;Private_Token=***",
		"moved to /f?X-Amz-Signature=abc, which is gone":       "moved to /f?X-Amz-Signature=***, which is gone",
		"https://h.example/?user%5Bpassword%5D=abc":            "https://h.example/?user%5Bpassword%5D=***",
		"https://h.example/#access_token=abc":                  "https://h.example/#access_token=***",
		"https://h.example/?sv=1&sig=a%2Bb%3D":                 "https://h.example/?sv=1&sig=***",
		"https://h.example/?auth=hunter22&pass=day":            "https://h.example/?auth=***&pass=day",
		"https://h.example/?key=AIzaSy0123456789abcdef":        "https://h.example/?key=***",
		"https://h.example/in?next=%2Fa%3Ftoken%3Dabc%26b%3D1": "https://h.example/in?next=%2Fa%3Ftoken%3D***%26b%3D1",
		"https://hooks.slack.com/services/T01/B02/abcdef12345": "https://hooks.slack.com/services/***",

		"https://hooks.h.example/catch/123/ab1cd2/":                          "https://hooks.h.example/catch/***",
		"https://h.example/api/webhooks/123/Zq7Kd2Lm9Xw4Rt6Yb8Nc?wait=1":     "https://h.example/api/webhooks/***?wait=1",
		"https://h.example/bot/v2/hook/1a2b3c4d-1a2b-4a2b-8a2b-1a2b3c4d5e6f": "https://h.example/bot/v2/hook/***",
		"https://api.telegram.org/bot123:Zq7Kd2Lm9Xw4Rt6Yb8Nc/getMe":         "https://api.telegram.org/bot***",
		"https://h.example/?to=https%3A%2F%2Fu%3Apw%40b.example%2F":          "https://h.example/?to=https%3A%2F%2Fu%3A***%40b.example%2F",
		"https://h.example/?to=https%3A%2F%2Fhooks.b.example%2FT1%2Fab&x=1":  "https://h.example/?to=https%3A%2F%2Fhooks.b.example%2F***&x=1",
		"https://h.example/?a=%2F%3Fb%3D%252F%253Ftoken%253Da%2520b%26c%3D1": "https://h.example/?a=%2F%3Fb%3D%252F%253Ftoken%253D***%26c%3D1",

		"https://h.example/ghp_0123456789abcdefABCDEF/a?x=AKIAIOSFODNN7EXAMPLE": "https://h.example/***/a?x=***",
		"https://h.example/?u=%2Fglpat-0123456789abcdefABCD":                    "https://h.example/?u=%2F***",
		"https://h.example/v/eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln":          "https://h.example/v/***",
		"(https://h.example/unsubscribe/0a1b2c3d4e5f6a7b8c9d).":                 "(https://h.example/unsubscribe/***).",
		"https://h.example/unsubscribe?list=news&to=me%40example.org":           "https://h.example/unsubscribe?list=news&to=***",
	} {
		if got := sanitize.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
		if again := sanitize.Mask(want); again != want {
			t.Errorf("masking %q again gives %q", want, again)
		}
	}
}

func TestMaskLeavesInnocentTextAlone(t *testing.T) {
	for _, text := range []string{
		"https://medium.com/@user/post",
		"at page?token=***:3:14, page?token=***:5:1",
		"http://host:8080/@scope/pkg",
		"http://host:8080/@jane.doe",
		"http://localhost:${PORT}/@vite/client",
		"http://verdaccio:4873/pkg@1.0.0",
		"http://api:8080/users/me@example.org",
		"http://[::1]:80/me@example.org",
		"https://h.example:8443/logo@2x.png",
		"https://unpkg.com/@scope/pkg@1.2.3/index.js",
		"ssh://git@github.com:22/a/b",
		"https://jane.doe@bitbucket.org/a/b",
		`["https://h.example:80","me@example.org"]`,
		"https://h.example/?q=token&key=name&code=404&pageToken=abc&token=",
		"token=abc and me@example.org // a comment",
		"https://api.telegram.org/bots",
		"https://github.com/o/webhook/blob/0a1b2c3d4e5f60718293a4b5c6d7e8f901234567/hooks/useOAuth2AccessToken.ts",
		"https://h.example/webhooks/ten-tips-for-receiving-webhooks-in-2020",
		"https://h.example/?state=eyJwYWdlIjoxMjM0NTY3ODl9",
		"https://play.example/?code=fn%20main()%20%7B%20let%20x%20%3D%201%3B%20%7D&version=stable",
		"https://h.example/sk-learn-in-ten-minutes/npm_config_registry_default/hf_hub_download_and_cache",
	} {
		if got := sanitize.Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	for name, text := range map[string]string{
		"plain":   "https://github.com/golang/go/blob/master/src/net/http/client.go#L48",
		"query":   "https://h.example/search?q=links&page=2",
		"hostile": strings.Repeat("//a:b/@?code=", 10_000),
		"slugs":   strings.Repeat("sk-aaaaaaaaaaaaaaa-", 10_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				sanitize.Mask(text)
			}
		})
	}
}

func BenchmarkMaskProse(b *testing.B) {
	styles := strings.Repeat(".key-1:hover{color:red}", 10_000)
	for b.Loop() {
		sanitize.MaskProse(styles)
	}
}

func TestMaskingTwiceChangesNothingMore(t *testing.T) {
	pieces := []string{
		"https://", "//", "u", "h.example", ":", "80", "@", "/", "#", "?", "token",
		"=", "%3D", "%2F", "%40", "%25", "%", "hooks.", "&", " ", `"`, ".", "0123456789abcdef",
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A fixed seed is the point.
	for range 50_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if once := sanitize.Mask(text.String()); sanitize.Mask(once) != once {
			t.Fatalf("%q gives %q, and then %q", &text, once, sanitize.Mask(once))
		}
	}
}

func TestMaskQuotesHidesASecretOutsideItsAddress(t *testing.T) {
	const text, want = "h.example refuses admin: hunter1, or hunter 2", "h.example refuses admin: ***, or ***"
	if got := sanitize.MaskQuotes(text, "https://admin:hunter1/x@h.example/?token=hunter%202"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDigestTellsKeysApartButNoPasswords(t *testing.T) {
	const key, other = "Zq7Kd2Lm9Xw4Rt6Yb8Nc", "Yb8NcZq7Kd2Lm9Xw4Rt6"
	if sanitize.Digest("https://h.example/?key="+key) == sanitize.Digest("https://h.example/?key="+other) {
		t.Error("two keys have one digest")
	}
	for _, url := range []string{
		"https://u:" + key + "@h.example/", "https://h.example/?password=" + key, "https://h.example/?token=hunter2",
		"https://h.example/?token=Correct1Horse2Battery3Staple", "https://h.example/" + key,
	} {
		if digest := sanitize.Digest(url); digest != "" {
			t.Errorf("%s has the digest %s", url, digest)
		}
	}
}

func TestMaskProse(t *testing.T) {
	// What stands between the guillemets is to be hidden.
	for _, marked := range []string{
		"export API_KEY=«abc» https://a.org/", `{"password": "«two words»", "url": "https://a.org/"}`,
		"**Password:** «hunter», at https://a.org/",
		"curl -u admin:«hunter» https://a.org/", "curl -H 'Authorization: Bearer «abc»' https://a.org/",
		"tool --token «abc» https://a.org/",
		"The password is «hunter2».", "use «Zq7Kd2Lm9Xw4Rt6Yb8Nc» there", "user=me DB_PASS='«x»'",
		"The password is wrong, and the token expired.", "token: ${{ secrets.TOKEN }}", "The key: keep it short. Author: Lee",
		"fixed in 0a1b2c3d4e5f60718293a4b5c6d7e8f901234567, see https://a.org/d/Zq7Kd2Lm9Xw4Rt6Yb8Nc?page_token=2",
		"git push -u origin main",
		"static SECP256K1_INLINE int parseUint64Value(X509CertificateChain c)", "seed «JBSWY3DPEHPK3PXP»",
	} {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(marked),
			regexp.MustCompile("«.*?»").ReplaceAllString(marked, "***")
		if got := sanitize.MaskProse(text); got != want || sanitize.MaskProse(got) != got {
			t.Errorf("MaskProse(%q) = %q, want %q", text, got, want)
		}
	}
}
