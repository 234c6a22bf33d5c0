package sanitize

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// findActionKeys finds the keys of the addresses that act for whoever opens them.
func findActionKeys(text string) (found []span) {
	for at := 0; ; {
		next := strings.Index(text[at:], "://")
		if next < 0 {
			return found
		}
		at += next
		url := strings.TrimRight(untilAny(text[at:], addressEnds+")]"), punctuation)
		if keys := address.ActionOf(url, false).Keys; len(keys) > 0 {
			slices.Sort(keys)
			isListed := func(part string) bool {
				_, ok := slices.BinarySearch(keys, part)
				return ok
			}
			path, query := address.CutPath(url)
			for start, segment := range fields(path, "/") {
				if isListed(segment) {
					found = append(found, span{at + start, at + start + len(segment)})
				}
			}
			for start, pair := range fields(query, "&#") {
				if _, value, _ := strings.Cut(pair, "="); isListed(value) {
					end := at + len(path) + start + len(pair)
					found = append(found, span{end - len(value), end})
				}
			}
		}
		at += max(len(url), len("://"))
	}
}

var (
	// otherWebhooks do not say "hook" in their addresses.
	otherWebhooks = []string{
		"api.telegram.org/bot", "/with/key/", "/integrations/deploy/", "pagerduty.com/integration/", "hc-ping.com/",
		"api.render.com/deploy/",
	}
	// webhook matches an address up to where its key may begin. Its group is set for a host that serves nothing else.
	webhook = lazyregexp.New(`(?i)(?:^|//)(hooks?\.[\w.-]+/)|(?:[/_]hooks?|webhook[\w.-]{0,40})/|` +
		strings.Join(otherWebhooks, "|"))
	// route matches the segments that say which of a service's webhooks is meant.
	route  = lazyregexp.New(`^(?:[a-z_-]{1,15}\d?/)*`)
	commit = lazyregexp.New(`^[\da-f]{40}$`)
)

// IsWebhook reports whether an address has the key of a webhook. Many of those fire on a plain GET.
func IsWebhook(url string) bool {
	path, _ := address.CutPath(url)
	return len(findWebhookKeys(path)) > 0
}

// findWebhookKeys finds the paths that are all it takes to call a webhook.
func findWebhookKeys(text string) (found []span) {
	if !hasAny(text, "hook", "Hook") && !hasAny(text, otherWebhooks...) {
		return found
	}
	for start, url := range fields(text, addressEnds+"?#&") {
		match := webhook().FindStringSubmatchIndex(url)
		if match == nil {
			continue
		}
		keyStart := match[1] + len(route().FindString(url[match[1]:]))
		key := strings.TrimRight(url[keyStart:], punctuation)
		isOnOwnHost := match[2] >= 0 && strings.ContainsAny(key, "0123456789")
		parts := strings.FieldsFunc(key, func(r rune) bool { return strings.ContainsRune("/:.@", r) })
		hasKey := slices.ContainsFunc(parts, func(part string) bool { return isKey(part) && !commit().MatchString(part) })
		if isOnOwnHost || hasKey {
			found = append(found, span{start + keyStart, start + keyStart + len(key)})
		}
	}
	return found
}
