package store_test

import (
	"context"
	"fmt"
	"testing"

	"reckon/store"
	"reckon/store/plan"
)

// The figures are those of TPC-H: 25 nations, of which 5 lie in each of 5 regions.
func TestTrinoShaping(t *testing.T) {
	s := trinoStore(t, trinoCluster(t).Host, "/tpch/tiny", `tables:
  region: {where: name <> 'asia', columns: {name: {value: lower(name)}}}
  nation:
    joins: {regionkey: region.regionkey}
    where: area IS NOT NULL
    columns:
      half: {value: nationkey / 2}
      area: {value: region.name}
      early: {value: half < 1}
  areas: {sql: "WITH n AS (SELECT * FROM tiny.nation) SELECT area, count(*) AS nations FROM n GROUP BY 1 -- all", columns: {twice: {value: nations * 2}}}
  orders: {columns: {month: {value: "date(orderdate, 'start of month')"}}, time: month, header: 2}
  supplier: {joins: {nationkey: customer.nationkey}, columns: {buyer: {value: customer.name}}}
  part: {where: sise > 1}
  partsupp: {unpivot: {names: a, values: b}}
  wrong: {sql: SELECT nothing FROM region}
  writes: {sql: DELETE FROM region}
kpis:
  nations: {from: nation, value: count(*)}`)
	for sql, answer := range map[string]string{
		"SELECT nationkey, half, area, early FROM nation ORDER BY 1 LIMIT 3":                       "[[0 0 africa 1] [1 0.5 america 1] [2 1 america 0]]",
		"SELECT count(*) FROM tpch.tiny.nation":                                                    "[[20]]",
		`SELECT count(nation.half) FROM"nation"JOIN region r USING (regionkey)`:                    "[[20]]",
		"WITH nation AS (SELECT * FROM nation WHERE half > 11) SELECT count(*) FROM nation":        "[[2]]",
		"WITH region AS (SELECT 1 AS n) SELECT count(*) FROM nation, region":                       "[[20]]",
		"SELECT * FROM areas ORDER BY area DESC LIMIT 1":                                           "[[middle east 5 10]]",
		"SELECT min(month), typeof(min(month)), typeof(min(shippriority)) FROM orders":             "[[1992-01-01 date integer]]",
		"SELECT count(*) FROM region WHERE regionkey IN (SELECT regionkey FROM nation LIMIT 1000)": "[[4]]",
		"SELECT count(*) FROM supplier":                                                            "needs a unique key",
		"SELECT count(*) FROM part":                                                                `line 13, part: Unknown column "sise"`,
		"SELECT count(*) FROM partsupp":                                                            "unpivot applies only to files",
		"SELECT * FROM wrong":                                                                      `"nothing"`,
		"SELECT * FROM writes":                                                                     "Only SELECT",
	} {
		trinoWants(t, trinoAnswer(t, s, sql), answer)
	}
	f := folder{Store: s, t: t}
	want(t, f.list(), "header applies only to files")
	exactly(t, f.columns("nation"), "nationkey:whole name:string regionkey:whole comment:string half:number area:string early:whole")
	exactly(t, f.view(func(ctx context.Context, s *store.Snapshot) (string, error) {
		d, err := s.Dataset("areas")
		if err != nil {
			return "", err
		}
		matches, _, err := s.Find(ctx, "afric", s.Datasets()[:1], 1)
		if err != nil {
			return "", err
		}
		sum := plan.Aggregate{Func: plan.Sum, Of: plan.Field{Column: &d.Columns[2]}}
		total, err := printed(s.Run(ctx, plan.Plan{Dataset: d, Measures: []plan.Output{{Name: "sum", Expr: sum}}, Limit: 1}))
		return fmt.Sprint(matches, total), err
	}), "[{areas area africa 1}][[40]] []")
}
