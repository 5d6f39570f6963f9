package failure

import "fmt"

// A RepeatedKeyError says that the key of a join is not unique.
type RepeatedKeyError struct{ Dataset, Key, Value string }

func (e *RepeatedKeyError) Error() string {
	return fmt.Sprintf("The join to %s.%s needs a unique key, but %.60q is there more than once, "+
		"so rows would be counted twice. "+
		"Remove the repeat from %[1]s, or join on another column.", e.Dataset, e.Key, e.Value)
}
