package infer

// traits are things that at least one cell of a column shows.
type traits uint32

const (
	// Of numbers.
	inexact         traits = 1 << iota // an integer that a float64 cannot hold
	huge                               // one that an int64 cannot
	bare                               // a number other than zero, without a unit
	integer                            // one other than zero, without decimals
	formatted                          // an eitherStyle cell that is more than a plain 1.234
	unrounded                          // an eitherStyle cell that does not end in 0
	unsided                            // a number other than zero, without DR or CR
	debit                              // 9.00 DR
	credit                             // 9.00 CR
	sideByLetter                       // 9,00 H, which could as well be hours
	paddedFraction                     // 1.10, which as a code is not 1.1
	abbreviated                        // 4.02E+15 as text, which is how a spreadsheet saves a long number
	longScientific                     // any such number
	smallScientific                    // 1.5E+03, which no spreadsheet makes of a long id
	longAndExact                       // an integer of over 15 digits that does not end in 0

	// Of dates.
	timed
	shifted     // to UTC
	subsecond   // a fraction of a second
	versionLike // 1.2.10
	dayOver12   // in a date whose spelling fixes the order
	swappable   // such a date that would be another one with day and month swapped
	usualLabel  // 2026 or 2026-Q3
	openOrder   // a date of numbers, with the year last, that is not written as 31.12.2026 is
)

// set adds some traits if a cell shows them.
func (t *traits) set(some traits, shown bool) {
	if shown {
		*t |= some
	}
}

// has reports whether any of some traits was seen.
func (t traits) has(some traits) bool { return t&some != 0 }
