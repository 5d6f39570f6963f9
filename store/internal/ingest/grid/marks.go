package grid

// Marks are what a format says of a cell besides its kind.
// A Row keeps them in the upper bits of its Kinds, so that they go wherever the cell goes.
type Marks uint8

// The marks.
const (
	InHiddenRow    Marks = 1 << (kindBits + iota)
	InHiddenColumn       // hidden in the workbook, which has nothing to do with the setting hide
	Duration             // a number of days that is shown as hours
	Formula              // a formula's result, from a program that may not have calculated it
	Cut                  // a database's value past MaxCell, of which only the first CutTo bytes were kept
)

// CutTo is how many bytes are left of a value that is Cut.
const CutTo = 1000

const kindBits = 3

// With returns the kind as a Row holds it for a cell with these marks.
func (k Kind) With(m Marks) Kind { return k | Kind(m) }

// Marks returns the marks of cell i.
func (r *Row) Marks(i int) Marks {
	if i < len(r.Kinds) {
		return Marks(r.Kinds[i] >> kindBits << kindBits)
	}
	return 0
}

// Has reports whether a mark is among m.
func (m Marks) Has(mark Marks) bool { return m&mark != 0 }

// A HiddenSheet is one that its workbook does not show.
type HiddenSheet struct {
	Name  string
	Shown []string // the other sheets that are read, which the importer fills in
}
