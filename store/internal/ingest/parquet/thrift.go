package parquet

import "github.com/parquet-go/parquet-go/encoding/thrift"

// maxNesting is far past that of any structure in the format.
const maxNesting = 32

// decode reads a Thrift structure from the start of data. It returns the rest, and how many structures the first holds.
func decode[T any](data []byte, into *T) (rest []byte, structures int64, err error) {
	protocol := new(thrift.CompactProtocol)
	w := walker{Reader: protocol.NewReaderFromBytes(data)}
	if w.walk(thrift.STRUCT, 0) != nil || thrift.NewDecoder(protocol.NewReaderFromBytes(data)).Decode(into) != nil {
		return nil, 0, errDamaged
	}
	return data[w.BytesRead():], w.structures, nil
}

// A walker checks that lists are as long as they claim, and that nothing is nested without end.
// The decoder takes both on trust.
type walker struct {
	thrift.Reader
	structures int64
}

func (w *walker) walk(kind thrift.Type, depth int) (err error) {
	if depth > maxNesting {
		return errDamaged
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = w.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = w.ReadInt64()
	case thrift.DOUBLE:
		_, err = w.ReadFloat64()
	case thrift.BINARY:
		_, err = w.ReadBytes()
	case thrift.LIST:
		var list thrift.List
		list, err = w.ReadList()
		for i := int32(0); err == nil && i < list.Size; i++ {
			err = w.walk(list.Type, depth+1)
		}
	case thrift.STRUCT:
		err = w.walkFields(depth)
	default:
		err = errDamaged
	}
	return err
}

func (w *walker) walkFields(depth int) error {
	w.structures++
	for {
		field, err := w.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE { // which is all of its value
			continue
		}
		if err := w.walk(field.Type, depth+1); err != nil {
			return err
		}
	}
}
