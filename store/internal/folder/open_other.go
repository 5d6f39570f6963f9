//go:build !unix

package folder

const noFollowNoBlock = 0
