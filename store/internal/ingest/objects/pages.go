package objects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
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
	r.sheet.Notices = []string{
		fmt.Sprintf("The rows are the array under %.40q. The rest of the JSON object was left out.", names[0]),
	}
	r.addPage(value)
	return r.value(array)
}

// array reads an array that lies inside depth others.
// It holds rows, or arrays of rows, or one such array and a page header.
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
		r.addPage(headers...)
	}
	for _, rows := range inner {
		if err := r.array(rows, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// splitPage returns the arrays of objects in an array, and its other members.
// It returns nothing if those other members could be rows too.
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

// addPage takes the headers of one page.
func (r *reader) addPage(headers ...gjson.Result) {
	paging := &r.sheet.Paging
	paging.Held++
	var pages, rows int64
	numbered := false // without a page's number or size, a total may be one of money
	for _, header := range headers {
		groups := []gjson.Result{header, header.Get("meta"), header.Get("pagination"), header.Get("paging")}
		for _, fields := range groups {
			for key, value := range fields.ForEach {
				switch strings.ToLower(strings.ReplaceAll(key.Str, "_", "")) {
				case "pages", "totalpages", "pagecount", "lastpage":
					pages = value.Int()
				case "total", "totalcount", "totalresults", "totalrecords":
					rows = value.Int()
				case "page", "currentpage", "perpage", "pagesize", "offset":
					numbered = true
				case "hasmore", "hasnextpage":
					paging.More = value.Bool()
				}
			}
		}
	}
	if numbered {
		paging.Pages, paging.Rows = pages, rows
	}
}
