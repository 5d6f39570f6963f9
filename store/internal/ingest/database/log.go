package database

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The layout of a write-ahead log (https://sqlite.org/fileformat2.html#the_write_ahead_log).
const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	logMagic        = 0x377f0682 // one more if the checksums are over big-endian words
)

var (
	bigEndian = binary.BigEndian

	errWrongLog = errors.New("does not fit the -wal file beside it. Copy both again while its program is closed.")
)

// A checksum runs over a log's header and then over its frames, so that it ends at the first that is old or torn.
type checksum struct {
	order         binary.ByteOrder
	first, second uint32
}

func (c *checksum) add(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		c.first += c.order.Uint32(data) + c.second
		c.second += c.order.Uint32(data[4:]) + c.first
	}
}

func (c *checksum) equals(stored []byte) bool {
	return c.first == bigEndian.Uint32(stored) && c.second == bigEndian.Uint32(stored[4:])
}

// headerSum returns the checksum of a log's header.
func headerSum(log []byte) checksum {
	sum := checksum{order: binary.LittleEndian}
	if bigEndian.Uint32(log) == logMagic+1 {
		sum.order = bigEndian
	}
	sum.add(log[:logHeaderSize-8])
	return sum
}

// isLog reports whether the bytes begin with a sound header. SQLite ignores a log that does not.
func isLog(log []byte) bool {
	if len(log) < logHeaderSize || bigEndian.Uint32(log)&^1 != logMagic {
		return false
	}
	sum, pageSize := headerSum(log), bigEndian.Uint32(log[8:])
	return sum.equals(log[logHeaderSize-8:]) && pageSize >= 512 && pageSize <= 1<<16
}

// committed returns the frames of a log up to its last commit, and how many pages the database had then.
func committed(log []byte) (frames [][]byte, pages int64) {
	sum, salts, frameSize := headerSum(log), log[16:24], frameHeaderSize+int(bigEndian.Uint32(log[8:]))
	count := 0
	for rest := log[logHeaderSize:]; len(rest) >= frameSize; rest = rest[frameSize:] {
		frame := rest[:frameSize]
		sum.add(frame[:8])
		sum.add(frame[frameHeaderSize:])
		if bigEndian.Uint32(frame) == 0 || !bytes.Equal(frame[8:16], salts) || !sum.equals(frame[16:]) {
			break
		}
		frames = append(frames, frame)
		if size := bigEndian.Uint32(frame[4:]); size > 0 {
			count, pages = len(frames), int64(size)
		}
	}
	return frames[:count], pages
}

// applyLog returns the database with the commits of its log. It may change the bytes that it was given.
func applyLog(image, log []byte) ([]byte, error) {
	if !isLog(log) {
		return image, nil
	}
	frames, pages := committed(log)
	if len(frames) == 0 {
		return image, nil
	}
	pageSize := int64(len(frames[0]) - frameHeaderSize)
	size := pages * pageSize
	if size > int64(len(image)+len(log))+pageSize { // one page, which is kept for locks, is in neither
		return nil, errWrongLog
	}
	image = append(image, make([]byte, max(0, size-int64(len(image))))...)[:size]
	for _, frame := range frames {
		if page := int64(bigEndian.Uint32(frame)); page <= pages {
			copy(image[(page-1)*pageSize:], frame[frameHeaderSize:])
		}
	}
	return image, nil
}
