//go:build unix

package folder

import "syscall"

// noFollowNoBlock keeps a link or a pipe that has just taken a file's place from being followed or waited for.
const noFollowNoBlock = syscall.O_NOFOLLOW | syscall.O_NONBLOCK
