package seed

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "write the generated files of the demo folder")

// districts differ in how often a visit succeeds and how long it takes, so that the KPIs have something to show.
var districts = []struct {
	name             string
	completedPercent int
	shortestMinutes  int
}{{"Central", 90, 15}, {"Hillside", 68, 30}, {"Lakeside", 82, 20}, {"Riverside", 76, 25}}

const workers = 18

func generateWorkers() []byte {
	out := []byte("worker_id,district\n")
	for i := range workers {
		out = fmt.Appendf(out, "%d,%s\n", 1+i, districts[i%len(districts)].name)
	}
	return out
}

func generateVisits() []byte {
	const visits, days = 500, 92
	out := []byte("visit_id,worker_id,visit_date,status,duration_min\n")
	random := generator{state: 7}
	for i := range visits {
		date := time.Date(2026, time.July, 1+i*days/visits, 0, 0, 0, 0, time.UTC)
		worker := random.choose(workers)
		district := districts[worker%len(districts)]
		outcome := []string{"missed,", "missed,", "cancelled,"}[random.choose(3)]
		if random.choose(100) < district.completedPercent {
			outcome = fmt.Sprint("completed,", district.shortestMinutes+random.choose(31))
		}
		out = fmt.Appendf(out, "%d,%d,%s,%s\n", 1+i, 1+worker, date.Format(time.DateOnly), outcome)
	}
	return out
}

func TestGeneratedFiles(t *testing.T) {
	var orders bytes.Buffer
	if err := writeOrders(&orders, Orders); err != nil {
		t.Fatal(err)
	}
	generated := map[string][]byte{"orders.csv": orders.Bytes(), "visits.csv": generateVisits(), "workers.csv": generateWorkers()}
	for name, want := range generated {
		if *update {
			if err := os.WriteFile(filepath.Join("demo", name), want, 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got, err := fs.ReadFile(FS(), name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("demo/%s is not what the generator makes (%v); run go generate", name, err)
		}
	}
}
