package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	chosen *string
	words  []string
}

// addChoice adds a flag whose words the help lists and the shell completes.
func addChoice(cmd *cobra.Command, chosen *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{chosen, words}, name, usage+": "+oneOf(words))
	complete := cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

func (c choice) Type() string   { return "WORD" }
func (c choice) String() string { return *c.chosen }

func (c choice) Set(text string) error {
	*c.chosen = strings.ToLower(text)
	if !slices.Contains(c.words, *c.chosen) {
		return fmt.Errorf("use %s", oneOf(c.words))
	}
	return nil
}

func oneOf(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// A byteSize is a flag such as 512MiB.
type byteSize int64

func (b *byteSize) Type() string { return "SIZE" }

// String is exact, because install and ask pass it on to a server.
func (b *byteSize) String() string {
	short := strings.NewReplacer(".0 ", "", " ", "").Replace(humanize.IBytes(uint64(*b)))
	if n, _ := humanize.ParseBytes(short); n == uint64(*b) {
		return short
	}
	return strconv.FormatInt(int64(*b), 10)
}

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > 1<<60 {
		return errors.New("write a size such as 512MiB or 2GiB")
	}
	*b = byteSize(n)
	return nil
}

// A timeLimit is a flag such as 30s.
type timeLimit time.Duration

func (t *timeLimit) Type() string   { return "TIME" }
func (t *timeLimit) String() string { return time.Duration(*t).String() }

func (t *timeLimit) Set(text string) error {
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("write a time above zero with its unit, such as 45s or 5m")
	}
	*t = timeLimit(limit)
	return nil
}

// checkNeeded refuses the flags that would do nothing, because the one that they depend on is not set.
func checkNeeded(cmd *cobra.Command, needed string, isSet bool, flags ...string) error {
	if at := slices.IndexFunc(flags, cmd.Flags().Changed); at >= 0 && !isSet {
		return usagef("--%s needs --%s.", flags[at], needed)
	}
	return nil
}
