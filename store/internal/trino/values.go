package trino

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the client looks up a timestamp's zone by name, and not every system has the list

	client "github.com/trinodb/trino-go-client/trino"

	"reckon/store/table"
)

const maxValue = 1 << 20 // bytes

func rowOf(cells []driver.Value, types []string) ([]table.Value, error) {
	row := make([]table.Value, len(cells))
	for i, cell := range cells {
		row[i] = valueOf(cell, types[i])
		blob, _ := cell.([]byte)
		if len(blob) > maxValue || row[i].Kind() == table.KindText && len(row[i].String()) > maxValue {
			return nil, errors.New("A value is too big: the limit is 1 MiB. " +
				"Shorten it with substr(), or aggregate fewer rows into it.")
		}
	}
	return row, nil
}

// valueOf converts what the client gives for the type of that name, which is in upper case.
func valueOf(cell driver.Value, typeName string) table.Value {
	switch v := cell.(type) {
	case nil:
		return table.Value{}
	case int64:
		return table.Int(v)
	case float64:
		if math.IsNaN(v) { // which Trino keeps apart from NULL
			return table.Text("NaN")
		}
		return table.Real(v)
	case bool:
		return table.Text(strconv.FormatBool(v))
	case []byte:
		return table.Blob(v)
	case time.Time:
		return table.Text(formatTime(v, typeName))
	case string:
		switch typeName {
		case "DECIMAL":
			return table.Decimal(v)
		case "NUMBER":
			return numberOf(v)
		case "CHAR":
			return table.Text(strings.TrimRight(v, " "))
		}
		return table.Text(v)
	default:
		return table.Text(formatNested(v))
	}
}

// numberOf converts a value of the type number, which unlike a decimal may be 1E+3, Infinity or NaN.
func numberOf(text string) table.Value {
	approximate, err := strconv.ParseFloat(text, 64)
	if err != nil { // too large for any arithmetic here
		return table.Text(text)
	}
	exact, finite := new(big.Rat).SetString(text)
	if !finite {
		return valueOf(approximate, "DOUBLE")
	}
	places, _ := exact.FloatPrec()
	return table.Decimal(exact.FloatString(places))
}

// formatTime keeps the time on the clock, and names its zone unless that is UTC.
func formatTime(t time.Time, typeName string) string {
	const fraction = ".999999999"
	layout := time.DateTime + fraction
	if typeName == "DATE" {
		layout = time.DateOnly
	} else if !strings.HasPrefix(typeName, "TIMESTAMP") {
		layout = time.TimeOnly + fraction
	}
	switch zone := t.Location().String(); zone {
	case "UTC":
		return t.Format(layout)
	case "", "Local": // an offset with no name
		return t.Format(layout + " -07:00")
	default:
		return t.Format(layout) + " " + zone
	}
}

// formatNested formats an array, a map or a row as JSON.
func formatNested(cell driver.Value) string {
	var parts []string
	member := func(name string, v driver.Value) { parts = append(parts, formatNested(name)+":"+formatNested(v)) }
	switch v := cell.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, formatNested(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			member(key, v[key])
		}
	case client.Row:
		for i := range v.Len() {
			member(v.Name(i), v.Value(i))
		}
	case json.Number, int64, bool:
		return fmt.Sprint(v)
	case nil, float64, string, []byte, time.Time:
		text, _ := valueOf(v, nestedTimeType(v)).MarshalJSON() // it fails for no value
		return string(text)
	default:
		return formatNested(fmt.Sprint(v))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// nestedTimeType guesses the type of a row's field, which the client does not give.
func nestedTimeType(cell driver.Value) string {
	if t, ok := cell.(time.Time); ok && t.Year() == 0 {
		return "TIME"
	}
	return "TIMESTAMP"
}
