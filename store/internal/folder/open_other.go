//go:build !unix

package folder

const openPlainly = 0
