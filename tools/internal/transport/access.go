package transport

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const loopback = "127.0.0.1"

// bindHost checks the options and returns the address to bind. No name is looked
// up: without a token, only localhost or a literal loopback address will do.
func (o HTTPOptions) bindHost() (string, error) {
	if o.Port < 0 || o.Port > 65535 {
		return "", fmt.Errorf("There is no port %d. Choose one from 1 to 65535, or 0 for any free port.", o.Port)
	}
	if o.Token != strings.TrimSpace(o.Token) {
		return "", errors.New("RECKON_TOKEN starts or ends with a space or a line break, " +
			"which no client can send. Remove it.")
	}
	for _, allowed := range o.AllowHosts {
		u, err := url.Parse("//" + allowed)
		if err != nil || u.Host != allowed || u.Hostname() == "" || wildcard(u.Hostname()) ||
			strings.Contains(allowed, "*") {
			return "", fmt.Errorf("--allow-host %q is not the name of one host. "+
				"Write it as clients do, such as reckon.example.com or reckon.example.com:8443.", allowed)
		}
	}
	host := cmp.Or(strings.Trim(o.Host, "[]"), loopback)
	if strings.EqualFold(host, "localhost") {
		host = loopback
	}
	if address, _ := netip.ParseAddr(host); !address.IsLoopback() && o.Token == "" {
		return "", fmt.Errorf("Listening on %s would let other machines read your data. "+
			"Set RECKON_TOKEN to a long secret, or use --host %s.", host, loopback)
	}
	return host, nil
}

func wildcard(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.Unmap().IsUnspecified()
}

// acceptedHosts returns the Host values, in lower case, of a server bound to host and port.
func acceptedHosts(host, port string, allowed []string) map[string]bool {
	accepted := map[string]bool{}
	names := []string{loopback, "localhost", "::1"}
	if !wildcard(host) {
		names = append(names, host)
	}
	for _, value := range allowed {
		accepted[strings.ToLower(value)] = true
		if u := (url.URL{Host: value}); u.Port() == "" {
			names = append(names, u.Hostname())
		}
	}
	for _, name := range names {
		value := strings.ToLower(net.JoinHostPort(name, port))
		accepted[value] = true
		accepted[strings.TrimSuffix(value, ":80")] = true // clients leave out the default port
	}
	return accepted
}

// requireHost keeps web pages out: one that has pointed its own name at this
// machine sends a foreign Host, and any other sends a foreign Origin.
func requireHost(accepted map[string]bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower(r.Host)
		if !accepted[host] {
			deny(w, http.StatusForbidden,
				fmt.Sprintf("This server does not answer to the name %q. "+
					"If it should, start it with --allow-host.", r.Host))
			return
		}
		for _, origin := range r.Header.Values("Origin") {
			origin = strings.ToLower(origin)
			if origin != "http://"+host && origin != "https://"+host {
				deny(w, http.StatusForbidden, "This server does not answer pages from another origin.")
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// requireToken lets through only the bearers of token, or everyone if it is empty.
func requireToken(token string, next http.Handler) http.Handler {
	if token == "" {
		return next
	}
	// Digests are compared so that the time taken does not tell the token's length either.
	want := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(given)))
		if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", `Bearer realm="reckon"`)
			deny(w, http.StatusUnauthorized,
				`Send the server's RECKON_TOKEN in the header "Authorization: Bearer TOKEN".`)
			return
		}
		next.ServeHTTP(w, r)
	})
}
