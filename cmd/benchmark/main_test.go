package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	runIfChild()
	os.Exit(m.Run())
}

func TestBothSidesGiveTheSameAnswers(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "reckon")
	if output, err := exec.Command("go", "-C", "../..", "build", "-o", binary, "./cmd/reckon").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var table strings.Builder
	if err := compare(&table, binary, 3000, 16, 1); err != nil {
		t.Fatal(err)
	}
	for _, q := range slices.Concat(questions, monthEndQuestions) {
		if !strings.Contains(table.String(), q.tool+": "+q.name) {
			t.Errorf("%s is missing from\n%s", q.name, &table)
		}
	}
}
