package objects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
)

// A web service wraps its rows in a page: an object or an array that also says how many more there are.

const (
	maxHeaders = 2 // members of a page, in an array, that are not its rows
	maxNesting = 2 // an array of pages, each an array around the rows
)

func holdsObjects(value gjson.Result) bool { return value.IsArray() && value.Get("0").IsObject() }

// unwrap reads the one array of objects in an object, or else any other value as it is.
func (r *reader) unwrap(value gjson.Result) error {
	if !value.IsObject() {
		return r.value(value)
	}
	var names []string
	var array gjson.Result
	for name, member := range value.ForEach {
		if holdsObjects(member) {
			names, array = append(names, name.Str), member
		}
	}
	if len(names) != 1 {
		return errNoTable
	}
	r.sheet.Notices = []string{fmt.Sprintf("The rows are the array under %.40q. The rest of the JSON object was left out.", names[0])}
	r.paging.add(value)
	return r.value(array)
}

// array reads an array that lies inside so many others. It holds rows, or arrays of them, or one such array and a header.
func (r *reader) array(array gjson.Result, depth int) error {
	inner, headers := splitPage(array)
	if inner == nil || depth == maxNesting {
		for _, element := range array.ForEach {
			if err := r.object(element); err != nil {
				return err
			}
		}
		return nil
	}
	if headers != nil {
		r.sheet.Notices = []string{"The rows are those of the inner array. The page header beside it was left out."}
		r.paging.add(headers...)
	}
	for _, rows := range inner {
		if err := r.array(rows, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// splitPage returns the arrays of objects in an array, and its other members. It returns nothing if those could be rows too.
func splitPage(array gjson.Result) (inner, headers []gjson.Result) {
	for _, member := range array.ForEach {
		switch {
		case holdsObjects(member):
			inner = append(inner, member)
		case member.IsArray() && !member.Get("0").Exists(): // a page with no rows
		case len(headers) == maxHeaders:
			return nil, nil
		default:
			headers = append(headers, member)
		}
	}
	if len(inner) == 0 || len(inner) > 1 && headers != nil {
		return nil, nil
	}
	rowKeys := inner[0].Get("0.@keys").Raw
	if slices.ContainsFunc(headers, func(header gjson.Result) bool { return header.Get("@keys").Raw == rowKeys }) {
		return nil, nil
	}
	return inner, headers
}

// paging is what the headers of the pages that were read say of the whole answer.
type paging struct {
	read        int64 // pages
	pages, rows int64 // in all
	numbered    bool  // a header gives a page's number or size, so that a total is one of rows
	more        bool  // the last header says that a page follows
}

// add takes the headers of one page.
func (p *paging) add(headers ...gjson.Result) {
	p.read++
	for _, header := range headers {
		p.addFields(header)
		for _, name := range []string{"meta", "pagination", "paging"} {
			p.addFields(header.Get(name))
		}
	}
}

func (p *paging) addFields(header gjson.Result) {
	for key, value := range header.ForEach {
		switch strings.ToLower(strings.ReplaceAll(key.Str, "_", "")) {
		case "pages", "totalpages", "pagecount", "lastpage":
			p.pages = value.Int()
		case "total", "totalcount", "totalresults", "totalrecords":
			p.rows = value.Int()
		case "page", "currentpage", "perpage", "pagesize", "offset":
			p.numbered = true
		case "hasmore", "hasnextpage":
			p.more = value.Bool()
		}
	}
}

// doubts returns the doubt on a file of so many rows that lacks some pages, if it does.
func (p *paging) doubts(rows int64) []grid.Doubt {
	d := doubt.Doubt{Kind: doubt.Missing, Remedy: "Download all the pages, and stack their files."}
	switch {
	case !p.numbered && !p.more:
		return nil
	case p.numbered && p.rows > rows:
		d.Fact = fmt.Sprintf("The file has %d of the %d rows that its page header counts.", rows, p.rows)
	case p.more || p.pages > p.read:
		d.Fact = "The file's page header says that there are more pages than it holds."
	default:
		return nil
	}
	return []grid.Doubt{{Doubt: d}}
}
