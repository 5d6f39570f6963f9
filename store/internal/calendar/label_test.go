package calendar

import (
	"strings"
	"testing"
)

func TestParseLabel(t *testing.T) {
	for want, labels := range map[string]string{
		"2026-01-01 to 2026-01-31": "Jan 2026|JANUARY 2026|Jan-26|Jan 26|Jan '26|Jan26|Jan. 2026|janv.-26|2026 Jan|" +
			"2026-01|2026/1|01/2026|01.2026|2026M01|202601|2026年1月",
		"1999-03-01 to 1999-03-31": "Mar-99|März 1999",
		"2026-04-01 to 2026-06-30": "2026-Q2|2026Q2|Q2 2026|Q2-26|2Q26|Q2 FY26|FY2026-Q2|FY26Q2",
		"2026-07-01 to 2026-12-31": "H2 2026|2026-H2|2H26",
		"2026-01-01 to 2026-12-31": "2026|FY2026|FY 2026|FY26|fy-26",
		"2026-01-05 to 2026-01-05": "2026-01-05",
	} {
		for label := range strings.SplitSeq(labels, "|") {
			if got, ok := ParseLabel(label); !ok || got.String() != want {
				t.Errorf("%s is %s, want %s", label, got, want)
			}
		}
	}
	const others = "|Jan|26|Q1|FY|Q5 2026|H3 2026|2026-13|2025-26|2026.1|4529.05|-2026|1-26|Jan 5|Jan FY26|Total 2026|Jan 2026 Budget|Jan-Feb 2026|2025 2026"
	for label := range strings.SplitSeq(others, "|") {
		if got, ok := ParseLabel(label); ok {
			t.Errorf("%q is no period, but gave %s", label, got)
		}
	}
}
