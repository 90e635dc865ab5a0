// What follows the imports goes after each source that has switches, with names of its own there.
package agent

import (
	sabot_syscall "syscall"
	sabot_unsafe "unsafe"
)

// See src/native/board.h.
type sabot_board struct {
	mutant, stepsLeft int64
	hits              [SABOT_SIZE/8 - 2]int64
}

var sabot_shared *sabot_board

//go:norace
func sabot_on(site int64) bool {
	if sabot_shared == nil {
		sabot_attach()
	}
	board := sabot_shared
	if site != 0 && site != board.mutant && board.mutant >= 0 {
		return false
	}
	board.hits[site]++
	if board.stepsLeft--; board.stepsLeft < 0 {
		sabot_syscall.Exit(1)
	}
	return site != 0 && site == board.mutant
}

//go:norace
func sabot_attach() {
	const access = sabot_syscall.PROT_READ | sabot_syscall.PROT_WRITE
	file, _ := sabot_syscall.Open("SABOT_BOARD", sabot_syscall.O_RDWR|sabot_syscall.O_CLOEXEC, 0)
	bytes, _ := sabot_syscall.Mmap(file, 0, SABOT_SIZE, access, sabot_syscall.MAP_SHARED)
	sabot_syscall.Close(file)
	sabot_shared = (*sabot_board)(sabot_unsafe.Pointer(&bytes[0]))
}
