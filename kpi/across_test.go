package kpi_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"reckon/kpi"
	"reckon/store"
)

var salesAndAds = folder{
	"sales.csv": "day,town,channel,amount\n2026-01-05,Ayr,web,100\n2026-02-10,Oban,shop,300\n2026-03-31,Ayr,web,200\n",
	"ads.csv":   "day,place,channel,cost\n2026-01-02,Ayr,tv,10\n2026-02-12,Oban,web,20\n2026-02-14,Wick,web,10\n",
	"towns.csv": "town,county\nAyr,South\nOban,West\nWick,North\n",
	"reckon.yaml": `
tables:
  sales: {joins: {town: towns.town}}
  ads: {joins: {place: towns.town}}
kpis:
  sold: {from: sales, value: sum(amount)}
  spent: {from: ads, value: sum(cost)}
  roas: {value: sold / spent}
  fixed: {sql: SELECT 1}
`,
}

func TestKPIsOfDifferentDatasets(t *testing.T) {
	salesAndAds.check(t, []example{
		{name: "by one's joining column", request: `{"name": "roas", "by": ["town"]}`, rows: "Ayr 30; Oban 15; Wick 0", total: "15"},
		{name: "by the other's", request: `{"name": "roas", "by": ["place"], "top": 1}`, rows: "Ayr 30; (other) 10"},
		{name: "filtered", request: `{"name": "roas", "filters": [{"column": "towns.county", "op": "eq", "value": "West"}]}`, rows: "15"},
		{name: "a name alone is not shared", request: `{"name": "roas", "by": ["channel"]}`, fails: `do not share "channel"`},
		{name: "nor for also", request: `{"name": "sold", "also": ["spent"], "by": ["channel"]}`, fails: `do not share "channel"`},
		{name: "with no range", request: `{"name": "roas"}`, rows: "15", notice: "cover different months"},
		{name: "one ends early", request: `{"name": "roas", "period": "2026-Q1"}`, rows: "15", notice: "The data in ads ends on 2026-02-14"},
		{name: "a sql KPI", request: `{"name": "sold", "also": ["fixed"]}`, fails: "fixed SELECT"},
	})
	err := salesAndAds.open(t).View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		splits, err := kpi.Splits(ctx, s, "roas")
		if want := []string{"town", "towns.county"}; !slices.Equal(splits, want) {
			t.Errorf("roas can be split by %q, want %q", splits, want)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestArgumentsThatCannotHold(t *testing.T) {
	salesAndAds.check(t, []example{
		{name: "variance", request: `{"name": "sold", "add": ["variance"]}`, fails: "has no target"},
		{name: "difference", request: `{"name": "sold", "add": ["difference"]}`, fails: "needs compare"},
		{name: "share", request: `{"name": "roas", "add": ["share"]}`, fails: "does not add up"},
		{name: "add", request: `{"name": "sold", "add": ["rank"]}`, fails: "add takes"},
		{name: "top", request: `{"name": "sold", "top": 2}`, fails: "needs by"},
		{name: "sort", request: `{"name": "sold", "sort": [{"column": "town"}]}`, fails: "sort takes columns of the result"},
		{name: "window", request: `{"name": "sold", "window": "0 days"}`, fails: "not a window"},
		{name: "a long window", request: `{"name": "sold", "window": "99999 years"}`, fails: "not a window"},
		{name: "of a sql KPI", request: `{"name": "fixed", "top": 1}`, fails: "fixed SELECT"},
	})
}

func TestAComparisonWhereTheDataEndsGivesTheSameDays(t *testing.T) {
	folder{
		"t.csv":       "day,n\n2026-01-01,1\n2026-02-10,100\n2026-02-11,900\n2026-03-10,150\n",
		"reckon.yaml": "kpis: {k: {from: t, value: sum(n)}}",
	}.check(t, []example{{
		name: "a month", request: `{"name": "k", "period": "2026-03", "compare": "previous"}`,
		rows: "150 1000 -0.85", notice: "Over the same 10 days, it is 150 against 100, a change of 50.00%.",
	}})
}

func TestATargetMayKnowItsMembersByAnotherKey(t *testing.T) {
	f := folder{
		"orders.csv": "id,day\n1,2026-01-01\n2,2026-01-31\n",
		"lines.csv":  "order_id,kind_id,amount\n1,7,100\n2,8,30\n",
		"kinds.csv":  "id,name,aisle\n7,Tea,A\n8,Jam,A\n9,Oil,B\n",
		"goals.csv":  "kind,goal\nTea,50\nJam,60\nOil,10\n",
		"reckon.yaml": `
tables:
  lines: {joins: {order_id: orders.id, kind_id: kinds.id}, time: orders.day}
  goals: {joins: {kind: kinds.name}}
kpis: {k: {from: lines, value: sum(amount), target: {column: goals.goal, per: month}}}`,
	}
	f.check(t, []example{
		{name: "the target's key", request: `{"name": "k", "by": ["kinds.name"]}`, rows: "Tea 100 50 2; Jam 30 60 0.5; Oil 0 10 0"},
		{name: "the actuals' key", request: `{"name": "k", "by": ["kind_id"]}`, rows: "7 100 50 2; 8 30 60 0.5; 9 0 10 0"},
		{name: "another column", request: `{"name": "k", "by": ["kinds.aisle"]}`, rows: "A 130 110 1.18182; B 0 10 0", noticeNever: "no target"},
	})
	f.with("reckon.yaml", strings.Replace(f["reckon.yaml"], ", time: orders.day", "", 1)).check(t, []example{
		{name: "a joined date is offered", request: `{"name": "k"}`, fails: "tables: {lines: {time: "},
	})
}

func TestARangeOverDatasetsThatCoverDifferentDays(t *testing.T) {
	salesAndAds.check(t, []example{
		{name: "an open end is the earliest last date", request: `{"name": "roas", "from": "2026-02-01"}`, rows: "10",
			notice: "That in sales goes on to 2026-03-31"},
		{name: "so is that of a window", request: `{"name": "roas", "window": "1 month"}`, rows: "10"},
		{name: "and of a grain", request: `{"name": "roas", "grain": "month"}`, rows: "2026-01 10; 2026-02 10", notice: "The range ends on 2026-02-28"},
		{name: "a given end is kept", request: `{"name": "roas", "grain": "month", "to": "2026-03"}`, rows: "2026-01 10; 2026-02 10; 2026-03 -",
			noticeNever: "goes on to"},
		{name: "one starts later", request: `{"name": "roas", "period": "2026-01"}`, rows: "10", notice: "The data in sales starts on 2026-01-05"},
		{name: "but not if it is alone", request: `{"name": "sold", "period": "2026-01"}`, rows: "100", noticeNever: " "},
	})
}

func TestAHeaderAndItsLinesShareAColumnByTheSameJoins(t *testing.T) {
	folder{
		"trips.csv": "trip,origin,destination,fuel\n1,Ayr,Oban,10\n2,Oban,Wick,40\n",
		"loads.csv": "trip,maker,tons\n1,Wick,2\n1,Wick,3\n2,Ayr,10\n",
		"towns.csv": "town,county\nAyr,South\nOban,West\nWick,North\n",
		"reckon.yaml": `
tables:
  trips: {joins: {origin: towns.town, destination: towns.town}}
  loads: {joins: {trip: trips.trip, maker: towns.town}}
kpis:
  burnt: {from: trips, value: sum(fuel)}
  carried: {from: loads, value: sum(tons)}
  per_ton: {value: burnt / carried}
`,
	}.check(t, []example{
		{name: "the header's own column", request: `{"name": "per_ton", "by": ["origin"]}`, rows: "Oban 4; Ayr 2"},
		{name: "a path from the lines", request: `{"name": "per_ton", "by": ["trip.destination.county"]}`, rows: "North 4; West 2"},
		{name: "a filter", request: `{"name": "per_ton", "filters": [{"column": "destination", "op": "eq", "value": "Wick"}]}`, rows: "4"},
	})
}

func TestAWhereThatAllPartsShareNarrowsTheTarget(t *testing.T) {
	folder{
		"t.csv":     "day,due,shop,amount,fee\n2026-01-01,2026-02-01,Ayr,90,10\n2026-01-31,2026-01-31,Oban,500,5\n",
		"shops.csv": "shop,goal\nAyr,100\nOban,60\n",
		"reckon.yaml": `
tables:
  t: {time: day, joins: {shop: shops.shop}}
kpis:
  gross: {from: t, value: sum(amount), where: shop = 'Ayr'}
  fees: {from: t, value: sum(fee), where: shop = 'Ayr'}
  all_fees: {from: t, value: sum(fee)}
  fees_due: {from: t, value: sum(fee), time: due}
  net: {value: gross - fees, target: {column: shops.goal, per: month}}
  cash: {from: t, value: sum(amount) - fees_due, where: shop = 'Ayr', target: {column: shops.goal, per: month}}
  mixed: {value: gross - all_fees, target: {column: shops.goal, per: month}}
`,
	}.check(t, []example{
		{name: "made of others", request: `{"name": "net", "period": "2026-01"}`, rows: "80 100 0.8"},
		{name: "of two times", request: `{"name": "cash", "period": "2026-01"}`, rows: "90 100 0.9"},
		{name: "not shared", request: `{"name": "mixed", "period": "2026-01"}`, rows: "75 160 0.46875"},
	})
}
