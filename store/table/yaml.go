package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var plainText = regexp.MustCompile(`^\pL[\pL\pN_.]*$`)

// YAMLText returns a name as it is written in a remedy for reckon.yaml: in quotes, unless it is safe without.
func YAMLText(name string) string {
	if plainText.MatchString(name) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(name)) {
		return name
	}
	return strconv.Quote(name)
}
