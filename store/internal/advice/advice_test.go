package advice_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store"
)

// open serves the demo's orders and regions, and some small tables that can be joined to them.
func open(t testing.TB) *store.Store {
	files := fstest.MapFS{}
	for name, path := range map[string]string{
		"orders": "demo/orders.csv", "regions": "demo/regions.csv",
		"events": "cases/events/events.csv", "ledger": "cases/files/date-ambiguous/data.csv",
	} {
		files[name+".csv"] = &fstest.MapFile{Data: []byte(readFile(t, "../../../testdata/"+path))}
	}
	for name, text := range map[string]string{
		"prices":  "product,price\nStarter,29.5\nPro,79\nEnterprise,299\n",
		"offices": "region,staff,Floor Area,Rent ($),group\nNorth,4,80,900,a\nSouth,2,45,500,b\n",
		"goals":   "region,month,goal,is_current\nNorth,7,10,0\nNorth,8,20,0\nNorth,9,30,1\nSouth,9,15,1\n",
		"car-makers": "maker,origin,country,zip,founded,julian,seen\nFord,USA,United States,02134,1903,2460000,1700000000\n" +
			"Mini,Europe,United Kingdom,10001,1959,2460100,1710000000\n",
		"crates": "load,packed,month,zip,street,bound,sort_code\n9 kg,12/16/2025 as of 12/15/2025,Dec 2025,02134,9 High St,<5,20-11-05\n" +
			"10.5 kg,01/16/2026 as of 01/15/2026,Jan 2026,10001,10 Low Rd,100 m,30-09-12\n",
		"tickets":  "urgency\n1-URGENT\n2-HIGH\n3-MEDIUM\n4-NOT SPECIFIED\n5-LOW\n",
		"deals":    "id,product,amount,discount,status\n1,Basic,550,,won\n2,ProMax,4821,20,\n3,ProMax,4700,,lost\n4,Mini,60,5,won\n5,Basic,550,,won\n",
		"products": "product,series\nBasic,X\nPro Max,X\nMini,M\nUnsold,M\n",
		"costs":    "item,sales,cost\na,100,90\nb,120,N/A\nc,200,170\n",
		"payments": "payer,quantity,currency,amount,amount_eur\nKiln,1,USD,40,37\nUme,2,JPY,9000,55\nKiln,3,USD,25,23\n",
		"fx":       "currency,worth\nUSD,0.9\nJPY,0.006\n",
		"bank": "day,side,amount,balance\n2026-01-14,Credit,900,1000\n2026-01-16,Debit,12.5,987.5\n2026-01-20,Debit,600,387.5\n" +
			"2026-01-21,Credit,40,427.5\n",
		"stock":    "day,item,on_hand\n2026-01-31,bolt,110\n2026-01-31,nut,30\n2026-02-28,bolt,120\n2026-02-28,nut,45\n",
		"invoices": "invoice,total,item,line_amount\nV-1,375,Bolt,130\nV-1,375,Nut,245\nV-2,99,Bolt,41\nV-2,99,Gear,58\nV-3,12,Pin,12\n",
		"output":   "country,year,tonnes\nAland,2024,113\nBorea,2024,271\nWorld,2024,442\nAland,2025,117\nBorea,2025,280\nWorld,2025,458\n",
		"rents":    "month,rent\n2025-11-01,10\n2025-12-01,11\n2026-01-01,13\n2026-02-01,17\n2026-04-01,19\n2026-05-01,23\n",
		"trips":    "day,town,fare\n2025-12-30,Évry,7\n2026-01-02,Lyon,3\n2026-03-31,lyon,5\n",
		"exports":  "sold_date,paid_date\n46023,20260105\n46054,20260209\n",
		"refunds":  "order_id,amount\n1001,5\n1001,7\n1002,9\n",
		"parcels":  "order_id,cost,weight\n1001,3,2kg\n1001,4,heavy\n1003,5,12\n",
	} {
		files[name+".csv"] = &fstest.MapFile{Data: []byte(text)}
	}
	s, err := store.OpenFS(files, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func run(s *store.Store, sql string) (notices []string, err error) {
	err = s.View(context.Background(), func(ctx context.Context, snapshot *store.Snapshot) error {
		result, err := snapshot.Select(ctx, store.Statement{SQL: sql})
		if err == nil {
			notices = result.Notices
		}
		return err
	})
	return notices, err
}

// A sqlCase is a line of a table in testdata. With no want, the SQL is right.
type sqlCase struct {
	line      int
	want, sql string
}

func readCases(t testing.TB, file string) []sqlCase {
	var cases []sqlCase
	for i, line := range strings.Split(readFile(t, "testdata/"+file), "\n") {
		verdict, rest, _ := strings.Cut(line, "  ")
		switch want, sql, hasWant := strings.Cut(rest, " | "); {
		case line == "" || line[0] == '#':
		case verdict == "right":
			cases = append(cases, sqlCase{i + 1, "", rest})
		case verdict == "wrong" && hasWant:
			cases = append(cases, sqlCase{i + 1, want, sql})
		default:
			t.Fatalf("%s:%d is not a case", file, i+1)
		}
	}
	return cases
}

// fits reports whether there is the one notice that c wants, or none if it wants none.
func (c sqlCase) fits(notices []string) bool {
	return c.want == "" && len(notices) == 0 || c.want != "" && len(notices) == 1 && strings.Contains(notices[0], c.want)
}

func TestNotices(t *testing.T) {
	s := open(t)
	for _, c := range readCases(t, "notices.txt") {
		if notices, err := run(s, c.sql); err != nil || !c.fits(notices) {
			t.Errorf("notices.txt:%d: %s\ngave %q, %v", c.line, c.sql, notices, err)
		}
	}
}

func TestErrors(t *testing.T) {
	s := open(t)
	for _, c := range readCases(t, "errors.txt") {
		if _, err := run(s, c.sql); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("errors.txt:%d: %s\ngave %v", c.line, c.sql, err)
		}
	}
}

// In the page, a sql block is followed by a text block with what it gives, or else gives nothing.
func TestDocumentedExamples(t *testing.T) {
	s := open(t)
	examples := regexp.MustCompile("(?s)```sql\n(.*?)\n```(?:\\s+```text\n(.*?)\n```)?").FindAllStringSubmatch(readFile(t, "../../../docs/notices.md"), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		said, err := run(s, example[1])
		if err != nil {
			said = []string{err.Error()}
		}
		if got, want := strings.Join(said, " "), strings.ReplaceAll(example[2], "\n", " "); got != want {
			t.Errorf("%s\ngives %q\nwant  %q", example[1], got, want)
		}
	}
}

// The engine is the judge: a format or a modifier gets a notice just where it gives NULL.
func TestDateNoticesFollowTheEngine(t *testing.T) {
	s := open(t)
	var calls []string
	for c := '('; c <= 'z'; c++ {
		calls = append(calls, "strftime('%%%"+string(c)+"', '2026-09-15')")
	}
	for modifier := range strings.SplitSeq("start of week|start of quarter|start of hour|START OF MONTH|start of day|start of year|"+
		"end of day|end of month|end of year|end of week|+1 week|-2 quarters|1 day|+1day|+1  days|+ 1 day|-1.5 hours|+3 Months|+1 year|"+
		"+5 minutes|+1 second|weekday 0|weekday -1|weekday 7|+01:00|-01:30:15.5|+0001-02-03|+0001-02-03 04:05|utc|localtime|auto|"+
		"subsec|subsecond|floor|ceiling|now|7|month|-1 year +1 day|", "|") {
		calls = append(calls, "date('2026-09-15', '"+modifier+"')")
	}
	for _, call := range calls {
		err := s.View(t.Context(), func(ctx context.Context, snapshot *store.Snapshot) error {
			result, err := snapshot.Select(ctx, store.Statement{SQL: "SELECT " + call})
			if err == nil && result.Rows[0][0].IsNull() != (len(result.Notices) > 0) {
				t.Errorf("%s is %v, with notices %q", call, result.Rows[0][0], result.Notices)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

// Probes are made from the parts of a query, so unusual queries give unusual probes. None may cause a panic, or leave a trace.
func TestMixedUpQueriesGetTheSameNoticesTwice(t *testing.T) {
	s, cases, r := open(t), readCases(t, "notices.txt"), rand.New(rand.NewPCG(17, 0))
	token := regexp.MustCompile(`'[^']*'|\w+\([^()]*\)|\w+|\S`)
	words := func() []string { return token.FindAllString(cases[r.IntN(len(cases))].sql, -1) }
	ran := 0
	for range *mixes {
		own, other := words(), words()
		switch at := r.IntN(len(own)); r.IntN(4) {
		case 0:
			own[at] = other[r.IntN(len(other))]
		case 1:
			own[at] = own[r.IntN(len(own))]
		case 2:
			own = slices.Delete(own, at, min(len(own), at+1+r.IntN(3)))
		default:
			own = slices.Insert(own, at, own[r.IntN(at+1):at]...)
		}
		sql := strings.Join(own, " ")
		first, err := run(s, sql)
		if err != nil {
			continue
		}
		ran++
		if again, _ := run(s, sql); !slices.Equal(first, again) {
			t.Errorf("%s\ngave %q\nthen %q", sql, first, again)
		}
	}
	if ran < *mixes/10 {
		t.Errorf("only %d queries ran", ran)
	}
}

var mixes = flag.Int("mixes", 2000, "how many mixed-up queries to try")
