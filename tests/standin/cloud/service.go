// Package cloud is a loopback stand-in for Pulumi Cloud, written from the CLI's
// client in pkg/v3/backend/httpstate. It has one organisation, one stack and one
// policy pack, and does just enough for the CLI to publish and enable the pack
// and then to deploy under it. It does not validate what the real service may.
package cloud

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

const (
	// Organization is the only organisation, and the user's name.
	Organization = "acme"
	// Token is the only access token.
	Token = "stand-in-token"
)

// Service is a running stand-in. Close it when done.
type Service struct {
	*httptest.Server

	mu    sync.Mutex
	pack  Pack
	group []apitype.RequiredPolicy
	stack *apitype.Stack
	state apitype.UntypedDeployment
}

// Start listens on a free loopback port.
func Start() *Service {
	s := &Service{state: apitype.UntypedDeployment{Version: 3, Deployment: json.RawMessage(`{}`)}}
	mux := http.NewServeMux()
	mux.Handle("GET /api/user", answer(map[string]string{"githubLogin": Organization}))
	mux.Handle("GET /api/user/organizations/default", answer(map[string]string{"githubLogin": Organization}))
	mux.Handle("GET /api/capabilities", answer(apitype.CapabilitiesResponse{}))
	s.routePolicies(mux)
	s.routeStacks(mux)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Archives go to signed URLs, which take no token.
		if strings.HasPrefix(r.URL.Path, "/api/") && !strings.HasSuffix(r.Header.Get("Authorization"), "token "+Token) {
			refuse(w, http.StatusUnauthorized, "wrong token")
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	return s
}

func reply[Body any](w http.ResponseWriter, body Body) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // A client that has gone reports that itself.
}

func answer[Body any](body Body) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, body) }
}

func refuse(w http.ResponseWriter, code int, message string) {
	w.WriteHeader(code)
	reply(w, apitype.ErrorResponse{Code: code, Message: message})
}

// accept decodes a request's JSON body for a handler.
func accept[Body any](handle func(http.ResponseWriter, *http.Request, Body)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var (
			body   Body
			reader io.Reader = r.Body
			err    error
		)
		if r.Header.Get("Content-Encoding") == "gzip" {
			reader, err = gzip.NewReader(r.Body)
		}
		if err == nil {
			err = json.NewDecoder(reader).Decode(&body)
		}
		if err != nil {
			refuse(w, http.StatusBadRequest, err.Error())
			return
		}
		handle(w, r, body)
	}
}
