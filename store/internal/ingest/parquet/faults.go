package parquet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

var (
	// errDamaged leaves out the library's words, which can quote a hidden value.
	errDamaged = errors.New("is not a whole Parquet file: it is cut short or damaged. Export it again.")

	errEncrypted = errors.New("is encrypted, which reckon cannot read. Export it without encryption.")
	errSummary   = errors.New("only lists rows that are in other files. Read those files instead.")
)

// An unsupportedError says what a sound file does that cannot be read.
type unsupportedError struct{ feature, remedy string }

func (e unsupportedError) Error() string {
	return fmt.Sprintf("%s, which reckon cannot read. %s", e.feature, e.remedy)
}

// checkChunk returns an error if the values of a column are out of reach, though they may be sound.
func checkChunk(chunk *format.ColumnChunk) error {
	codec := chunk.MetaData.Codec
	switch {
	case chunk.FilePath != "":
		return errSummary
	case codec == format.LZO || codec == format.Lz4: // the latter is Hadoop's, and not LZ4_RAW
		return unsupportedCodec(codec.String())
	case codec < format.Uncompressed || codec > format.Lz4Raw:
		return unsupportedCodec(fmt.Sprint("a codec of the number ", int(codec)))
	}
	return nil
}

func unsupportedCodec(name string) error {
	return unsupportedError{"is compressed with " + name, "Export it again with Snappy, gzip or Zstandard."}
}

var valueEncodings = []format.Encoding{
	format.Plain, oldDictionary, format.RLEDictionary, format.RLE, format.ByteStreamSplit,
	format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray,
}

// checkEncoding returns an error unless an encoding is among those that can be read.
func checkEncoding(encoding format.Encoding, readable ...format.Encoding) error {
	const remedy = "Export it again with the default settings of a current program."
	switch {
	case slices.Contains(readable, encoding):
		return nil
	case encoding >= 0 && encoding <= format.ByteStreamSplit:
		return unsupportedError{"uses the encoding " + encoding.String(), remedy}
	}
	return unsupportedError{fmt.Sprint("uses an encoding of the number ", int(encoding)), remedy}
}
