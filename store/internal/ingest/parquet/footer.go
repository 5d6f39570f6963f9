package parquet

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"reckon/store/internal/ingest/grid"
)

// Bytes of working memory that the library takes for a footer.
const (
	perStructure = 384
	perLevel     = 16 // each name in the path of a node of the schema
)

// An outline is the shape of a footer's schema, and whether any column is encrypted.
type outline struct {
	Schema []struct {
		Children int32 `thrift:"5"`
	} `thrift:"2"`
	Encryption format.EncryptionAlgorithm `thrift:"8,optional"`
}

// measureFooter fails on a footer that claims more than it holds, and counts any other against the budget.
func measureFooter(data *io.SectionReader, working *grid.Allowance) error {
	var tail [8]byte
	if _, err := data.ReadAt(tail[:], data.Size()-int64(len(tail))); err != nil {
		return errDamaged
	}
	if string(tail[4:]) == "PARE" {
		return errEncrypted
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	footer, err := readRange(data, data.Size()-int64(len(tail))-size, size)
	if err != nil {
		return err
	}
	var o outline
	_, structures, err := decode(footer, &o)
	if err != nil {
		return err
	}
	if o.Encryption.Value != nil {
		return errEncrypted
	}
	cost := size + perStructure*structures
	var open []int32 // the children still to come of each node above this one
	for _, node := range o.Schema {
		if len(open) > parquet.MaxColumnDepth {
			return errDamaged
		}
		cost += perLevel * int64(len(open))
		if len(open) > 0 {
			open[len(open)-1]--
		}
		open = append(open, node.Children)
		for len(open) > 0 && open[len(open)-1] <= 0 {
			open = open[:len(open)-1]
		}
	}
	return working.Spend(cost)
}

func readRange(data *io.SectionReader, start, size int64) ([]byte, error) {
	if start < 0 || size < 0 || size > data.Size()-start {
		return nil, errDamaged
	}
	buffer := make([]byte, size)
	if n, _ := data.ReadAt(buffer, start); n < len(buffer) {
		return nil, errDamaged
	}
	return buffer, nil
}
