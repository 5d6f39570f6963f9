package store_test

import (
	"regexp"
	"strings"
	"testing"

	"reckon/store"
)

func TestTheRemedyForARowInDoubtLeavesItOut(t *testing.T) {
	const sql = "SELECT count(*), sum(n) FROM t"
	clean := open(t, store.Options{}, map[string]string{"t.csv": "n\n401\n302\n503\n"}).ask(sql)
	for _, data := range []string{
		"order,n\nx,401\n,302\nz,503\nl'ensemble,1206\n",
		"\"Who \"\"else\"\"\",n\nx,401\ny,302\nz,503\nTotal: all,7\nTotal: some,8\n",
		"end,n\nx,401\ny,302\nz,503\n,1250\n",
		"day,Libellé,n\n2026-01-01,Solde précédent,9\n2026-01-02,x,401\n2026-01-03,,302\n2026-01-04,z,503\n",
	} {
		files := map[string]string{"t.csv": data}
		doubted := open(t, store.Options{}, files).ask(sql)
		remedy := regexp.MustCompile(`tables: \{t: \{where: .*"\}\}`).FindString(doubted)
		files["reckon.yaml"] = remedy
		if got := open(t, store.Options{}, files).ask(sql); got != clean || !strings.Contains(doubted, "Kept") {
			t.Errorf("%q gave %s\nand with %s it gave %s, want %s", data, doubted, remedy, got, clean)
		}
	}
}
