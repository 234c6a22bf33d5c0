package checktest

import (
	"net/http"
	"slices"
	"sync"
)

// Page answers 200 with an HTML page.
func Page(title, body string) http.HandlerFunc {
	return Reply(http.StatusOK, "<title>"+title+"</title><body>"+body)
}

// Reply answers with a status, a body, and headers as name and value in turn.
func Reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Redirect answers with a Location.
func Redirect(status int, to string) http.HandlerFunc { return Reply(status, "", "Location", to) }

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// AtFirst gives the first requests one answer, and the rest another.
func AtFirst(count int, first, later http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		count--
		early := count >= 0
		mu.Unlock()
		if early {
			first(w, r)
		} else {
			later(w, r)
		}
	}
}

// Routes maps the patterns of an http.ServeMux to their answers.
type Routes map[string]http.HandlerFunc

// Network returns a network that serves the routes.
func (all Routes) Network() *Network {
	mux := http.NewServeMux()
	for pattern, handler := range all {
		mux.Handle(pattern, handler)
	}
	return &Network{Handler: mux}
}
