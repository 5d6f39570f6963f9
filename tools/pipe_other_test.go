//go:build !unix

package tools_test

import "errors"

func makePipe(string) error { return errors.ErrUnsupported }
