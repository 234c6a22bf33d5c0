package platform

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	youTubeHost = lazyregexp.New(`^(?:(?:www|m|music)\.)?youtube(?:-nocookie)?\.com$`)
	videoPath   = lazyregexp.New(`^/(?:embed|shorts|live|v)/([^/]+)/?$`)
	// Old links have parameters after an ampersand, with no question mark.
	shortVideoPath = lazyregexp.New(`^/([^/&]+)`)
	videoID        = lazyregexp.New(`^([\w-]{11})(?:$|[^\w-])`)
)

func videoOf(u *url.URL) (id string) {
	switch {
	case u.Host == "youtu.be":
		id = firstGroup(shortVideoPath, u.Path)
	case !youTubeHost().MatchString(u.Host):
		return ""
	case u.Path == "/watch" || u.Path == "/watch/":
		id = u.Query().Get("v")
	default:
		id = firstGroup(videoPath, u.Path)
	}
	id = firstGroup(videoID, id)
	if id == "videoseries" || id == "live_stream" {
		return "" // These have the length of an id, but embed a playlist and a channel.
	}
	return id
}

// lookUpVideo asks the oEmbed endpoint, since the page of a deleted video answers 200.
func lookUpVideo(ctx context.Context, s *session, id string) verdict.Verdict {
	video, status, otherwise := get[struct{ Title *string }](ctx, s, "/oembed",
		url.Values{"format": {"json"}, "url": {"https://www.youtube.com/watch?v=" + id}})
	switch {
	case status == http.StatusOK && video.Title != nil:
		return alive(*video.Title)
	case status == http.StatusUnauthorized: // Its owner has turned embedding off.
		return alive("")
	case status == http.StatusForbidden:
		return verdict.For(verdict.LoginRequired, "YouTube does not describe the video, which may be private")
	case status == http.StatusNotFound || status == http.StatusBadRequest:
		// Reports differ on what a private video answers, so this is no proof.
		return verdict.For(verdict.NotListed, "YouTube knows no such video: it was deleted, or is private")
	}
	return otherwise
}

// cratePath captures the name and a full version. Other pages, such as /versions, exist if the crate does.
var cratePath = lazyregexp.New(`^/crates/([\w-]+)(/\d+\.\d+\.\d+[\w.+-]*)?(?:/|$)`)

func crateOf(u *url.URL) string {
	if strings.TrimPrefix(u.Host, "www.") == "crates.io" {
		if match := cratePath().FindStringSubmatch(u.Path); match != nil {
			return strings.ToLower(match[1]) + match[2]
		}
	}
	return ""
}

// lookUpCrate is needed because crates.io serves its application for every path.
func lookUpCrate(ctx context.Context, s *session, id string) verdict.Verdict {
	type crateOrVersion struct {
		Crate   struct{ Name string }
		Version struct{ Crate string }
		Errors  []struct{ Detail string }
	}
	// Without an empty include, the reply lists the features of every version, and can be 20 MB.
	body, status, otherwise := get[crateOrVersion](ctx, s, "/api/v1/crates/"+id, url.Values{"include": {""}})
	switch name := cmp.Or(body.Crate.Name, body.Version.Crate); {
	case status == http.StatusOK && name != "":
		return alive(name)
	// A bare "Not Found" is about the API's route, not about the crate.
	case status == http.StatusNotFound && len(body.Errors) > 0 && strings.Contains(body.Errors[0].Detail, "crate"):
		return verdict.For(verdict.NotFound, "crates.io has no crate "+strings.Replace(id, "/", " with the version ", 1))
	}
	return otherwise
}

var doiPath = lazyregexp.New(`^/(?i:doi:)?(10\.[\d.]+/.+)$`)

func doiOf(u *url.URL) string {
	if u.Host != "doi.org" && u.Host != "dx.doi.org" && u.Host != "www.doi.org" {
		return ""
	}
	return firstGroup(doiPath, u.Path)
}

// lookUpDOI proves that the name is registered, which is what a citation needs. Most publishers turn programs away.
func lookUpDOI(ctx context.Context, s *session, id string) verdict.Verdict {
	const found, notFound = 1, 100 // These are from the DOI Handbook's REST API.
	handle, status, otherwise := get[struct{ ResponseCode int }](ctx, s, "/api/handles/"+id, url.Values{"type": {"URL"}})
	switch {
	case status == http.StatusOK && handle.ResponseCode == found:
		return alive("")
	case status == http.StatusNotFound && handle.ResponseCode == notFound:
		return verdict.For(verdict.NotFound, "the DOI "+id+" is not registered")
	}
	return otherwise
}
