package sanitize_test

import (
	"testing"

	"github.com/linkvet/linkvet/internal/sanitize"
)

func FuzzMask(f *testing.F) {
	f.Add("https://user:pa/ss@a.org/unsubscribe/1a2b3c4d5e6f7a8b9c0d?token=abc123&next=https%3A%2F%2Fb.org%3Fkey%3Dx1#sig=y")
	f.Add("password = hunter2x9, https://hooks.a.org/services/T1/B2/a1B2c3D4e5F6g7H8i9J0 and Bearer eyJhbGciOiJI.eyJzdWIi.x")
	f.Add("pass=x1 and more")
	f.Fuzz(func(t *testing.T, text string) {
		for name, mask := range map[string]func(string) string{"Mask": sanitize.Mask, "MaskProse": sanitize.MaskProse} {
			if once := mask(text); mask(once) != once {
				t.Errorf("%s(%q) is %q, and then %q", name, text, once, mask(once))
			}
		}
	})
}
