package seed_test

import (
	"fmt"
	"io/fs"
	"log"

	"reckon/seed"
)

func ExampleFS() {
	names, err := fs.Glob(seed.FS(), "*")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(names)
	// Output: [orders.csv reckon.yaml regions.csv visits.csv workers.csv]
}
