package kpi_test

import "testing"

var flights = folder{
	"flights.csv":    "day,origin,destination,size\n2026-01-01,L,J,150\n2026-12-31,J,L,7\n",
	"places.csv":     "code,country\nL,gb\nJ,us\n",
	"countries.csv":  "country,name,continent,goal\ngb,Britain,eu,100\nus,America,am,10\n",
	"continents.csv": "continent,title\neu,Europe\nam,Americas\n",
	"reckon.yaml": `
tables:
  flights: {joins: {origin: places.code, destination: places.code}}
  places: {joins: {country: countries.country}}
  countries: {joins: {continent: continents.continent}}
kpis:
  moved: {from: flights, value: sum(size)}
  from_europe: {from: flights, value: sum(size), where: origin.countries.continents.title = 'Europe'}
  either_way: {from: flights, value: sum(size), where: continents.title = 'Europe'}
  unsettled: {from: flights, value: sum(size), target: {column: countries.goal, per: year}}
  settled: {from: flights, value: sum(size), by: [origin.countries.name], target: {column: countries.goal, per: year}}
`,
}

func TestEquallyShortPathsMustBeToldApart(t *testing.T) {
	by := func(column string) string { return `{"name": "moved", "by": ["` + column + `"]}` }
	flights.check(t, []example{
		{name: "one hop", request: by("places.country"), fails: `"destination.country" or "origin.country"`},
		{name: "two hops", request: by("countries.name"), fails: `"destination.country.name" or "origin.country.name"`},
		{name: "two hops, by the joining column", request: by("country.name"), fails: "more than one way"},
		{name: "three hops", request: by("continents.title"), fails: `"origin.country.continent.title"`},
		{name: "a first step that is unclear", request: by("places.countries.name"), fails: `"origin.countries.name"`},
		{name: "no step", request: by("title"), fails: `"destination.country.continent.title" or "origin.country.continent.title"`},
		{name: "in a where", request: `{"name": "either_way"}`, fails: "more than one way"},
		{name: "to a target", request: `{"name": "unsettled"}`, fails: "through destination.country = country, or through origin.country = country"},

		{name: "by datasets", request: by("origin.countries.name"), rows: "Britain 150; America 7"},
		{name: "by columns", request: by("destination.country.continent.title"), rows: "Americas 150; Europe 7"},
		{name: "with a step left out", request: by("flights.origin.continents.title"), rows: "Europe 150; Americas 7"},
		{name: "of four parts in a where", request: `{"name": "from_europe"}`, rows: "150"},
		{name: "to a target, by the KPI's own by", request: `{"name": "settled"}`, rows: "Britain 150 100 1.5; America 7 10 0.7"},
		{name: "a misspelt column", request: by("origin.countries.nme"), fails: `Did you mean "name"?`},
	})
}

func TestAJoinToTheSameDatasetCanBeFollowedAgain(t *testing.T) {
	folder{
		"staff.csv":   "id,name,boss\n1,Ann,\n2,Bo,1\n3,Cy,2\n",
		"reckon.yaml": "tables: {staff: {joins: {boss: staff.id}}}\nkpis: {k: {from: staff, value: max(name)}}",
	}.check(t, []example{
		{name: "twice", request: `{"name": "k", "by": ["boss.boss.name"]}`, rows: "Ann Cy; - Bo"},
	})
}
