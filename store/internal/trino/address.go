package trino

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	passwordVariable = "RECKON_TRINO_PASSWORD" //nolint:gosec // a name, not a secret
	tokenVariable    = "RECKON_TRINO_TOKEN"    //nolint:gosec // a name, not a secret

	connectLimit = 5 * time.Second
)

// These errors repeat no part of the URL, since a mistyped one may hold a password anywhere.
var (
	errForm = errors.New("Write the URL as trino://user@host:port/catalog/schema. " +
		"It may end in ?tls=true, or in ?ca=FILE to trust the certificates in that file.")
	errPassword = errors.New("The URL must not hold a password or token, because command lines are shown and logged. " +
		"Set " + passwordVariable + " or " + tokenVariable + " in the environment.")
)

// Open reads a trino:// URL, and the credentials in the environment. It makes no connection.
func Open(rawURL string) (*Cluster, error) {
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil, errForm
	}
	options, err := url.ParseQuery(strings.ReplaceAll(u.RawQuery, "+", "%2B")) // a plus in a file's name is no space
	_, hasPassword := u.User.Password()
	if hasPassword || options.Has("password") || options.Has("token") || options.Has("accessToken") {
		return nil, errPassword
	}
	catalog, schema, _ := strings.Cut(strings.ToLower(strings.Trim(u.Path, "/")), "/")
	isComplete := u.User.Username() != "" && u.Hostname() != "" && catalog != "" && schema != ""
	if err != nil || u.Scheme != "trino" || !isComplete || strings.Contains(schema, "/") || u.Fragment != "" {
		return nil, errForm
	}

	secure := u.Port() == "" || u.Port() == "443" || options.Has("ca")
	for name := range options {
		if name == "tls" {
			secure, err = strconv.ParseBool(options.Get(name))
		}
		if err != nil || name != "tls" && name != "ca" || options.Has("ca") && !secure {
			return nil, errForm
		}
	}
	c := &Cluster{catalog: catalog, schema: schema, server: url.URL{Scheme: "http", User: u.User, Host: u.Host}}
	c.lastUse.Store(new(time.Now()))
	if secure {
		c.server.Scheme = "https"
	}
	c.authorization, err = authorization(u.User.Username())
	if err != nil {
		return nil, err
	}
	if c.authorization != "" && !secure {
		return nil, fmt.Errorf("A password or token is sent only over TLS. "+
			"End the URL in ?tls=true, or unset %s and %s.", passwordVariable, tokenVariable)
	}
	c.transport, err = newTransport(options.Get("ca"))
	return c, err
}

// authorization returns the header for the credentials in the environment, or "".
func authorization(user string) (string, error) {
	password, token := os.Getenv(passwordVariable), strings.TrimSpace(os.Getenv(tokenVariable))
	switch {
	case password != "" && token != "":
		return "", fmt.Errorf("Both %s and %s are set. Unset one.", passwordVariable, tokenVariable)
	case strings.ContainsFunc(token, unicode.IsSpace):
		return "", fmt.Errorf("%s holds a space or a line break. Set it to the token alone.", tokenVariable)
	case token != "":
		return "Bearer " + token, nil
	case password != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password)), nil
	default:
		return "", nil
	}
}

func newTransport(caFile string) (*http.Transport, error) {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSHandshakeTimeout: connectLimit,
		IdleConnTimeout:     time.Minute,
		MaxIdleConnsPerHost: 8,
	}
	if caFile == "" {
		return transport, nil
	}
	certificates, err := os.ReadFile(caFile)
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificates) {
		err = cmp.Or(err, errors.New("it holds no certificate"))
		return nil, fmt.Errorf("Cannot use the CA file: %w. Give the full path of a file of PEM certificates.", err)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, nil
}
