package platform

import (
	"context"
	"net/http"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// youTube answers 200 for a deleted video. Its oEmbed endpoint does not.
type youTube struct{}

// YouTube states no rate, so this one is a guess on the gentle side.
func (youTube) api() API {
	return API{Host: "www.youtube.com", Limits: network.Limits{Concurrency: 4}, BatchSize: 1}
}

var (
	youTubeHost = lazyregexp.New(`^(?:(?:www|m|music)\.)?youtube(?:-nocookie)?\.com$`)
	videoPath   = lazyregexp.New(`^/(?:embed|shorts|live|v)/([^/]+)/?$`)
	// Old links have parameters after an ampersand, with no question mark.
	shortVideoPath = lazyregexp.New(`^/([^/&]+)`)
	videoID        = lazyregexp.New(`^([\w-]{11})(?:$|[^\w-])`)
)

func (youTube) identify(u *url.URL) (subject, bool) {
	var id string
	switch {
	case u.Host == "youtu.be":
		id = firstGroup(shortVideoPath, u.Path)
	case !youTubeHost().MatchString(u.Host):
		return subject{}, false
	case u.Path == "/watch" || u.Path == "/watch/":
		id = u.Query().Get("v")
	default:
		id = firstGroup(videoPath, u.Path)
	}
	id = firstGroup(videoID, id)
	// These two have the length of an id, but embed a playlist and a channel.
	return subject{id: id}, id != "" && id != "videoseries" && id != "live_stream"
}

func (youTube) lookUp(ctx context.Context, s *session, _ string, ids []string) []verdict.Verdict {
	type oEmbed struct{ Title *string }
	got := get[oEmbed](ctx, s, "/oembed",
		url.Values{"format": {"json"}, "url": {"https://www.youtube.com/watch?v=" + ids[0]}})
	v := got.otherwise
	switch got.status {
	case http.StatusOK:
		if got.body != nil && got.body.Title != nil {
			v = alive(*got.body.Title)
		}
	case http.StatusUnauthorized: // Its owner has turned embedding off.
		v = alive("")
	case http.StatusForbidden:
		v = verdict.For(verdict.LoginRequired, "YouTube does not describe the video, which may be private")
	case http.StatusNotFound, http.StatusBadRequest:
		// Reports differ on what a private video answers, so this is no proof.
		v = verdict.For(verdict.NotListed, "YouTube knows no such video: it was deleted, or is private")
	}
	return []verdict.Verdict{v}
}
