package grid

// Paging is what a file says of the longer answer of a web service, of which it holds some pages.
// The zero Paging says nothing.
type Paging struct {
	Held        int64 // the pages in the file
	Pages, Rows int64 // in the whole answer, or 0
	More        bool  // another page follows the file's last
}
