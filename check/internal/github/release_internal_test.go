package github

import "testing"

func TestOnlyTheNextVersionCanFollow(t *testing.T) {
	for _, c := range []struct {
		latest       string
		next, others []string
	}{
		{"v1.2.0", []string{"v1.2.1", "v1.3.0", "v1.3", "v2.0.0", "v2.0.0-rc.1"},
			[]string{"v12.0.0", "v1.20.0", "v1.2.10", "v2.1.0", "v1.2", "v1.2.0-rc.1", "v1.1.9", "v27.0.0"}},
		{"v2.0.0-rc.9", []string{"v2.0.0-rc.10", "v2.0.0"}, []string{"v2.0.0-rc.8", "v2.0.0-beta.10"}},
		{"2026.11.3", []string{"2026.11.4", "2027.1.15", "2028.1"}, []string{"2072.1.1", "2026.10.9"}},
		{"26.04", []string{"27.10"}, []string{"62.04"}},
	} {
		latest, _ := parseVersion(c.latest)
		for want, names := range map[bool][]string{true: c.next, false: c.others} {
			for _, name := range names {
				if v, _ := parseVersion(name); v.canFollow(latest, 2027) != want {
					t.Errorf("%s after %s: got %t", name, c.latest, !want)
				}
			}
		}
	}
}
