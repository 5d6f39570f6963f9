package store

import (
	"errors"
	"strings"
)

func isTrino(path string) bool { return strings.HasPrefix(path, "trino://") }

func openTrino([]string, Options) (*Store, error) {
	return nil, errors.New("Trino is not supported by this build.")
}
