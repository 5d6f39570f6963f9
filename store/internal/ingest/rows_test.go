package ingest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const (
	leftTotals   = "Left out .* with the total"
	leftDerived  = "Left out .* worked out from"
	leftBalances = "Left out .* with the balance"
	filledIn     = "were given its label"
)

func TestSubtotalsWithoutAKnownWord(t *testing.T) {
	const head, want = "region,item,n\n", "region|item|n / East|Bolt|#130 / East|Nut|#245 / West|Bolt|#41 / West|Nut|#58"
	const east, west = "East,Bolt,130\nEast,Nut,245\n", "West,Bolt,41\nWest,Nut,58\n"
	check(t, []example{
		{name: "in any language", data: head + east + "East 集計,,375\n" + west + "West 集計,,99\n", want: want, notices: said(leftTotals + ".*lines 4, 7")},
		{name: "from ROLLUP", data: head + east + "East,NULL,375\n" + west + "West,NULL,99\nNULL,NULL,474\n", want: want, notices: said(leftTotals)},
		{name: "from CUBE", data: head + east + west + "East,,375\nWest,,99\n,Bolt,171\n,Nut,303\n,,474\n", want: want, notices: said("Left out 5 rows")},
		{name: "in two columns", data: "a,n\nDoğu,130\nDoğu,245\nDoğu Yekûn,375\nBatı,41\nBatı,58\nBatı Yekûn,99\n",
			want: "a|n / Doğu|#130 / Doğu|#245 / Batı|#41 / Batı|#58", notices: said(leftTotals)},
		{name: "of a pivot table in one column", data: "a,n\nEast,375\nBolt,130\nNut,245\nNorth,77\nBolt,77\nWest,99\nBolt,41\nNut,58\nGrand Total,551\n",
			want: "a|n / Bolt|#130 / Nut|#245 / Bolt|#77 / Bolt|#41 / Nut|#58", notices: said(leftTotals + `.*"East", "North", "West"`)},
		{name: "of such a table with no grand total", data: "a,n\nEast,3750\nBolt,1303\nNut,2447\nWest,991\nBolt,412\nNut,579\n",
			want:    "a|n / East|#3750 / Bolt|#1303 / Nut|#2447 / West|#991 / Bolt|#412 / Nut|#579",
			notices: said(`!equal to the sum.*where: "coalesce\(a, ''\) NOT IN \('East', 'West'\)"`)},
		{name: "beside the numbers of accounts",
			data: "Konto;Beleg;Betrag\n4100;234;130,00\n4100;251;245,10\n4100;;375,10\n4300;377;8,00\n4300;379;-8,00\n4300;;0,00\n;;375,10\n",
			want: "Konto|Beleg|Betrag / #4100|#234|~130 / #4100|#251|~245.1 / #4300|#377|~8 / #4300|#379|~-8", notices: said("Left out 3 rows")},
		{name: "on top, with rates",
			data:    "ad,window,reach,views,cpm,day\n,7d,5000,6421,27.43,2026-01-01\nA,7d,2100,3308,41.88,2026-01-01\nB,7d,3000,3113,12.25,2026-01-01\n",
			want:    "ad|window|reach|views|cpm|day / A|7d|#2100|#3308|~41.88|@2026-01-01 / B|7d|#3000|#3113|~12.25|@2026-01-01",
			notices: said(leftTotals + ".*line 2")},
		{name: "of the only row", data: "ad,n,cost\n,120,50.55\nA,120,50.55\n", want: "ad|n|cost / A|#120|~50.55", notices: said(leftTotals)},
		{
			name: "a compound word, with a date", data: "day,a,n\n2026-01-05,Tee,710\n2026-01-05,Reis,435\n2026-01-05,Tagessumme,1145\n",
			want: "day|a|n / @2026-01-05|Tee|#710 / @2026-01-05|Reis|#435", notices: said(leftTotals),
		},
		{
			name: "a compound word that is no total", data: "a,n\nPrämie,130\nVersicherungssumme,90000\nSelbstbehalt,245\n",
			want: "a|n / Prämie|#130 / Versicherungssumme|#90000 / Selbstbehalt|#245",
		},
		{name: "in a script without spaces", data: "a,n\n茶,130\n米,245\n東京合計,375\n", want: "a|n / 茶|#130 / 米|#245", notices: said(leftTotals)},
		{name: "in a trailer", data: "kind,day,n\nD,2026-01-01,5.50\nD,2026-01-02,7.25\nT,2,12.75\n",
			want: "kind|day|n / D|@2026-01-01|~5.5 / D|@2026-01-02|~7.25", notices: said(leftTotals)},
		{name: "of rows that a filter has taken out", data: head + east + west + ",,490\n",
			want: want + " / ||#490", notices: said(`!line 6.*where: "region IS NOT NULL"`)},
		{name: "not a payment", data: "day,kind,ref,n\n2026-01-01,Bill,A,100\n2026-01-05,Bill,B,51\n2026-01-09,Paid,,151\n",
			want: "day|kind|ref|n / @2026-01-01|Bill|A|#100 / @2026-01-05|Bill|B|#51 / @2026-01-09|Paid||#151"},
		{name: "not a dated firm", data: "day,who,n\n2026-01-01,A,1001\n2026-01-05,B,512\n2026-01-09,Total Gas,1513\n",
			want: "day|who|n / @2026-01-01|A|#1001 / @2026-01-05|B|#512 / @2026-01-09|Total Gas|#1513"},
		{name: "not a round amount", data: "a,note,n\nRent,x,1000\nPay,x,2000\nTax,,3000\nAds,y,500\n",
			want: "a|note|n / Rent|x|#1000 / Pay|x|#2000 / Tax||#3000 / Ads|y|#500"},
		{name: "not a list of measures", data: "a,n\nTotal users,10\nTotal orders,31\nTotal sales,977\n",
			want: "a|n / Total users|#10 / Total orders|#31 / Total sales|#977"},
		{name: "not the next id", data: "id,who\n1,A\n2,B\n3,\n4,D\n", want: "id|who / #1|A / #2|B / #3| / #4|D"},
	})
}

func TestRowsThatAddUpByChance(t *testing.T) {
	check(t, []example{
		{name: "multiples of a price", data: "a,n,m\nu,12.49,1\nv,29.97,\nw,19.98,\nx,9.99,2\ny,9.99,3\n",
			want: "a|n|m / u|~12.49|#1 / v|~29.97| / w|~19.98| / x|~9.99|#2 / y|~9.99|#3"},
		{name: "one number with no other sign", data: "a,n\nx,4.7348\nx,22.3804\nx,6.3346\nx,0.2809\nx,15.7649\n",
			want: "a|n / x|~4.7348 / x|~22.3804 / x|~6.3346 / x|~0.2809 / x|~15.7649"},
		{name: "an outline of tiny numbers", data: "a,n\nt,3\nu,3\nv,1\nw,2\nx,2\ny,1\nz,1\n", want: "a|n / t|#3 / u|#3 / v|#1 / w|#2 / x|#2 / y|#1 / z|#1"},
		{name: "a round sum with its own date and no name", data: "day,a,n\n2026-01-13,x,100\n2026-01-14,y,200\n2026-01-31,,300\n",
			want: "day|a|n / @2026-01-13|x|#100 / @2026-01-14|y|#200 / @2026-01-31||#300", notices: said("!equal to the sum.*line 4")},
		{name: "gaps are no terms", data: "id,n\n1,9.99\n2,\n3,\n4,9.99\n5,19.98\n", want: "id|n / #1|~9.99 / #2| / #3| / #4|~9.99 / #5|~19.98"},
		{name: "a row with its own date", data: "day,a,n\n2026-01-13,w,4\n2026-01-14,x,5\n2026-01-15,y,2\n2026-01-16,,7\n",
			want: "day|a|n / @2026-01-13|w|#4 / @2026-01-14|x|#5 / @2026-01-15|y|#2 / @2026-01-16||#7"},
		{name: "a brand at the price of the row above", data: "day,a,n,m\n2026-01-13,x,5,12.49\n2026-01-14,y,8,9.99\n2026-01-15,New Balance,,9.99\n",
			want: "day|a|n|m / @2026-01-13|x|#5|~12.49 / @2026-01-14|y|#8|~9.99 / @2026-01-15|New Balance||~9.99"},
		{name: "small numbers that seem to run", data: "day,n,m\n2026-01-13,2,7\n2026-01-14,1,3\n2026-01-15,2,5\n2026-01-16,,5\n",
			want: "day|n|m / @2026-01-13|#2|#7 / @2026-01-14|#1|#3 / @2026-01-15|#2|#5 / @2026-01-16||#5"},
	})
}

func TestTotalsOfLongTables(t *testing.T) {
	var whole, grouped, want strings.Builder
	all := 0
	for group := range 3 {
		sum := 0
		for row := range 1500 {
			n := 100 + (row*row+group)%877
			sum += n
			fmt.Fprintf(&whole, "G%d,x,%d\n", group, n)
			fmt.Fprintf(&grouped, "G%d,x,%d\n", group, n)
			fmt.Fprintf(&want, " / G%d|x|#%d", group, n)
		}
		fmt.Fprintf(&grouped, "G%d,,%d\n", group, sum)
		all += sum
	}
	const head = "a,b,n\n"
	total := fmt.Sprintf(",,%d\n", all)
	check(t, []example{
		{name: "none", data: head + whole.String(), want: "a|b|n" + want.String()},
		{name: "last", data: head + whole.String() + total, want: "a|b|n" + want.String(), notices: said(leftTotals + ".*line 4502")},
		{name: "first", data: head + total + whole.String(), want: "a|b|n" + want.String(), notices: said(leftTotals + ".*line 2")},
		{name: "a late line that goes on", data: "id,a,n\n" + strings.Repeat("7,x,5\n", 1500) + ",more,\n7,y,6\n",
			want: "id|a|n" + strings.Repeat(" / #7|x|#5", 1500) + " / |more| / #7|y|#6", notices: said("!line 1502")},
		{name: "of long groups", data: head + grouped.String() + total, want: "a|b|n" + want.String(), notices: said("lines 1502, 3003, 4504, 4505")},
	})
}

func TestDerivedRows(t *testing.T) {
	const scores, wantScores = "who,team,n\nAnn,A,81\nBo,A,67\nCy,B,92\n", "who|team|n / Ann|A|#81 / Bo|A|#67 / Cy|B|#92"
	check(t, []example{
		{name: "a statement of profit", data: "a,n\nIncome,\nSales,640\nJobs,\nPlants,130\nPots,50\nTotal Jobs,180\nTotal Income,820\nGross Profit,820\n" +
			"Costs,\nRent,400\nFuel,100\nTotal Costs,500\nNet Operating Income,320\nOther,\nFees,20\nTotal Other,20\nNet Other Income,-20\nNet Income,300\n",
			want:    "a|n / Income| / Sales|#640 / Jobs| / Plants|#130 / Pots|#50 / Costs| / Rent|#400 / Fuel|#100 / Other| / Fees|#20",
			notices: said("Left out 4 rows with the total", "Left out 4 rows worked out", "!4 rows with only a heading")},
		{name: "one in another language", data: "a,n\nThu,\nHàng,1040\nDịch vụ,515\nCộng thu,1555\nChi,\nNhà,410\nXăng,95\nCộng chi,505\nLãi,1050\n",
			want: "a|n / Thu| / Hàng|#1040 / Dịch vụ|#515 / Chi| / Nhà|#410 / Xăng|#95", notices: said(leftTotals, leftDerived+`.*"Lãi"`, "!heading")},
		{name: "one without totals", data: "a,n\nRevenue,1000\nCost,300\nGross profit,700\nRent,100\nPay,200\nNet income,400\n",
			want:    "a|n / Revenue|#1000 / Cost|#300 / Gross profit|#700 / Rent|#100 / Pay|#200 / Net income|#400",
			notices: said(`!2 rows.*'Gross profit', 'Net income'`)},
		{name: "a profit that is part of equity", data: "a,n\nCapital,900\nNet Income,164\nTotal Equity,1064\n",
			want: "a|n / Capital|#900 / Net Income|#164", notices: said(leftTotals)},
		{name: "measures by year", data: "year,a,n\n2025,Revenue,1000\n2025,Cost,300\n2025,Profit,700\n",
			want: "year|a|n / #2025|Revenue|#1000 / #2025|Cost|#300 / #2025|Profit|#700"},
		{name: "an average", data: scores + "Average,,80\n", want: wantScores, notices: said(leftDerived)},
		{name: "statistics above the total", data: scores + "Average,,80\nMax,,92\nMin,,67\nTotal,,240\n",
			want: wantScores, notices: said(leftTotals, "Left out 3 rows worked out")},
		{name: "an average under an unknown word", data: "a,n\nx,812\ny,671\nz,935\nÖsszesen,2418\nÁtlag,806\n",
			want: "a|n / x|#812 / y|#671 / z|#935", notices: said(leftTotals, leftDerived)},
		{name: "averages of groups", data: "a,b,n\nA,x,81\nA,y,67\nA Average,,74\nB,x,93\nB,y,50\nB Average,,71.5\nGrand Average,,72.75\n",
			want: "a|b|n / A|x|#81 / A|y|#67 / B|x|#93 / B|y|#50", notices: said("Left out 3 rows worked out")},
		{name: "an average that is not theirs", data: scores + "Average,,71\n", want: wantScores + " / Average||#71", notices: said("!line 5")},
		{name: "an average of round amounts", data: "a,n\nx,5000\ny,4000\nz,3000\nAverage,4000\n",
			want: "a|n / x|#5000 / y|#4000 / z|#3000", notices: said(leftDerived)},
		{name: "under the total", data: "a,n\nx,500\ny,700\nTotal,1200\nLast year,1100\nChange,100\n",
			want: "a|n / x|#500 / y|#700 / Last year|#1100 / Change|#100", notices: said(leftTotals, "!lines 5, 6")},
		{name: "a person", data: "who,n\nAnn,81\nBo,67\nMax,81\n", want: "who|n / Ann|#81 / Bo|#67 / Max|#81"},
		{name: "a grade", data: "grade,n\nGood,30\nPoor,10\nAverage,20\n", want: "grade|n / Good|#30 / Poor|#10 / Average|#20"},
	})
}

func TestBalances(t *testing.T) {
	const head, moves = "day,text,n\n", "2026-02-14,Pix,310\n2026-02-17,Bread,-24\n"
	const want = " / @2026-02-14|Pix|#310 / @2026-02-17|Bread|#-24"
	check(t, []example{
		{name: "both", data: head + "2026-01-30,Saldo Anterior,820\n" + moves + "2026-02-28,S A L D O,1106\n",
			want: "day|text|n" + want, notices: said(leftBalances)},
		{name: "only the first", data: head + "2026-01-30,Saldo Anterior,820\n" + moves, want: "day|text|n / @2026-01-30|Saldo Anterior|#820" + want,
			notices: said(`!balance.*tables: \{data: \{where: "text IS NOT 'Saldo Anterior'"\}\}`)},
		{name: "under unknown words", data: head + ",Upphaf,820\n" + moves + ",Lok,1106\n", want: "day|text|n" + want, notices: said(leftBalances)},
		{name: "under unknown words, and not adding up", data: head + ",Upphaf,820\n" + moves + ",Lok,7\n",
			want: "day|text|n / |Upphaf|#820" + want + " / |Lok|#7", notices: said("!lines 2, 5")},
		{name: "of debits and credits",
			data: "day,text,out,in\n2026-01-01,Solde précédent,,1200\n2026-01-14,Rent,500,\n" +
				"2026-01-20,Pay,,2000\n,Total,500,2000\n2026-01-31,Nouveau solde,,2700\n",
			want: "day|text|out|in / @2026-01-14|Rent|#500| / @2026-01-20|Pay||#2000", notices: said(leftTotals, leftBalances)},
		{name: "in a running column", data: "day,text,n,left\n2026-01-01,Beginning balance as of 01/01/2026,,1000\n2026-01-13,Tea,-4,996\n",
			want: "day|text|n|left / @2026-01-13|Tea|#-4|#996", notices: said(leftBalances)},
		{name: "in a running column, under unknown words", data: "day,text,n,left\n2026-01-01,Upphaf,,1000\n2026-01-13,Tea,-4,996\n2026-01-14,Pay,50,1046\n",
			want: "day|text|n|left / @2026-01-01|Upphaf||#1000 / @2026-01-13|Tea|#-4|#996 / @2026-01-14|Pay|#50|#1046", notices: said("!balance.*line 2")},
		{name: "of two accounts",
			data: "day,of,text,n\n2026-01-01,A,Opening balance,10\n2026-01-02,A,In,5\n2026-01-03,A,Out,-3\n2026-01-31,A,Closing balance,12\n" +
				"2026-01-01,B,Opening balance,7\n2026-01-04,B,Out,-2\n2026-01-31,B,Closing balance,5\n",
			want: "day|of|text|n / @2026-01-02|A|In|#5 / @2026-01-03|A|Out|#-3 / @2026-01-04|B|Out|#-2", notices: said("Left out 4 rows with the balance")},
		{name: "with its date", data: head + "2026-01-30,SOLDE AU 31 décembre 2025,820\n" + moves,
			want: "day|text|n / @2026-01-30|SOLDE AU 31 décembre 2025|#820" + want, notices: said("!balance.*line 2")},
		{name: "in a count of stock", data: "a,n\nOpening balance,10\nIn,5\nOut,-3\nClosing balance,12\n",
			want: "a|n / Opening balance|#10 / In|#5 / Out|#-3 / Closing balance|#12", notices: said("!balance.*lines 2, 5")},
		{name: "not a brand or a transfer", data: head + "2026-01-30,Balance transfer,820\n" + moves + "2026-02-28,New Balance,-90\n",
			want: "day|text|n / @2026-01-30|Balance transfer|#820" + want + " / @2026-02-28|New Balance|#-90"},
	})
}

func TestLabelsOnAGroupsFirstRow(t *testing.T) {
	const head, want = "region,item,n\n", "region|item|n / East|Bolt|#130 / East|Nut|#245 / West|Bolt|#41 / West|Nut|#58"
	check(t, []example{
		{name: "on the total above it", data: head + "East,,375\n,Bolt,130\n,Nut,245\nWest,,99\n,Bolt,41\n,Nut,58\n",
			want: want, notices: said(leftTotals, filledIn)},
		{name: "on a row of their own", data: head + "East,,\n,Bolt,130\n,Nut,245\nTotal for East,,375\nWest,,\n,Bolt,41\n,Nut,58\nTotal for West,,99\n",
			want: want, notices: said(leftTotals, "only the label of a group", filledIn)},
		{name: "with no totals to prove it", data: head + "East,Bolt,130\n,Nut,245\nWest,Bolt,41\n,Nut,58\n",
			want: "region|item|n / East|Bolt|#130 / |Nut|#245 / West|Bolt|#41 / |Nut|#58", notices: said(`!"region" seems to name each group.*2 rows`)},
		{name: "at the right", data: "n,item,region\n130,Bolt,East\n245,Nut,\n375,,East total\n41,Bolt,West\n58,Nut,\n99,,West total\n",
			want: "n|item|region / #130|Bolt|East / #245|Nut|East / #41|Bolt|West / #58|Nut|West", notices: said(leftTotals, filledIn)},
		{name: "in a table of text", data: "team,who\nRed,Ann\n,Bo\nBlue,Di\n,Ed\n",
			want: "team|who / Red|Ann / |Bo / Blue|Di / |Ed", notices: said(`!"team" seems`)},
		{name: "not an amount of the group", data: "order,post,item,n\nA,5,x,130\n,,y,245\nTotal A,,,375\nB,7,x,41\n,,y,58\nTotal B,,,99\n",
			want: "order|post|item|n / A|#5|x|#130 / A||y|#245 / B|#7|x|#41 / B||y|#58", notices: said(leftTotals, filledIn)},
		{name: "not a column with gaps", data: head + "East,Bolt,130\n,Nut,245\nEast,Bolt,41\n,Nut,58\n",
			want: "region|item|n / East|Bolt|#130 / |Nut|#245 / East|Bolt|#41 / |Nut|#58"},
		{name: "in a workbook", file: "d.xlsx", want: "year|item|n / #2025|Bolt|#130 / #2025|Nut|#245 / #2026|Bolt|#41 / #2026|Nut|#58",
			notices: said(leftTotals, filledIn),
			data: workbook(t, func(f *excelize.File) {
				setRows(t, f, "Sheet1", 1, 1, []any{"year", "item", "n"}, []any{2025, "Bolt", 130}, []any{nil, "Nut", 245}, []any{"2025 Ergebnis", nil, 375},
					[]any{2026, "Bolt", 41}, []any{nil, "Nut", 58}, []any{"2026 Ergebnis", nil, 99}, []any{"Gesamtergebnis", nil, 474})
			})},
	})
}

func TestLinesThatAreNoRows(t *testing.T) {
	const metadata = "of metadata"
	check(t, []example{
		{name: "the feet of pages", data: "day,a,n\n2026-01-01,x,5\nPage 1 of 2,,\n2026-01-02,y,7\n2026-01-03,z,1\n",
			want: "day|a|n / @2026-01-01|x|#5 / @2026-01-02|y|#7 / @2026-01-03|z|#1", notices: said("notes inside the table.*line 3")},
		{name: "a text that goes on", data: "day,a,n\n2026-01-01,Shop,5\n,Leeds,\n2026-01-02,Pay,7\n",
			want: "day|a|n / @2026-01-01|Shop|#5 / |Leeds| / @2026-01-02|Pay|#7", notices: said("!none of the dates or numbers.*line 3")},
		{name: "a sentence at the end", data: "a,n\nx,5\ny,7\nConfidential - do not pass on,\n",
			want: "a|n / x|#5 / y|#7 / Confidential - do not pass on|", notices: said("!footer.*")},
		{name: "notes that could be data", data: "a,n,m\nx,5,1\ny,7,2\n\nNot yet booked\nz,3\n",
			want: "a|n|m / x|#5|#1 / y|#7|#2", notices: said("!2 rows of notes.*values that fit")},
		{name: "a count at the end", data: "a,b,c\nx,p,q\ny,r,s\n2 records found,,\n",
			want: "a|b|c / x|p|q / y|r|s / 2 records found||", notices: said("!footer")},
		{name: "keys above quarters", data: "Title,GDP\nCode,AB\nUnit,m\nNotes,\n2025 Q1,980\n2025 Q2,1010\n",
			want: "Title|GDP / 2025 Q1|#980 / 2025 Q2|#1010", notices: said("3 rows " + metadata)},
		{name: "headings", data: "a,n,m\nNorth,,\nx,1,5\ny,2,7\nSouth,,\nx,4,20\n",
			want: "a|n|m / North|| / x|#1|#5 / y|#2|#7 / South|| / x|#4|#20", notices: said("!heading.*lines 2, 5")},
		{name: "a ticker under the header", data: "Price,Close,Volume\nTicker,ABC,ABC\nDate,,\n2026-01-02,243.5,557\n2026-01-03,243.1,402\n",
			want: "Price|Close|Volume / @2026-01-02|~243.5|#557 / @2026-01-03|~243.1|#402", notices: said(metadata + ".*lines 2, 3")},
		{name: "keys and values under the header", data: "Title,GDP\nCode,AB\nUnit,m\nScale,1\nReleased,22-12-2025\nNotes,\n2024,980\n2025,1010\n",
			want: "Title|GDP / #2024|#980 / #2025|#1010", notices: said("5 rows " + metadata)},
		{name: "not names above a number", data: "a,n\nAnn,due\n7,5\nBo,6\nCy,8\n", want: "a|n / Ann|due / 7|5 / Bo|6 / Cy|8", notices: said("!kept as text")},
		{name: "not a first row with a code", data: "id,n\nA1,5\n2,6\n3,8\n", want: "id|n / A1|#5 / 2|#6 / 3|#8", notices: said("!kept as text")},
	})
}

func TestRowsOfTheWrongWidth(t *testing.T) {
	const head, want = "id,n,sku,note\n1,5,K-1,\n2,6,K-2,x\n", "id|n|sku|note / #1|#5|K-1| / #2|#6|K-2|x"
	check(t, []example{
		{name: "short", data: head + "3,9K-3,y\n", want: want + " / #3||y|", notices: said(`!wrong number of cells \(line 4\).*NULL`)},
		{name: "short, and fitting", data: head + "3,7.5\n", want: "id|n|sku|note / #1|~5|K-1| / #2|~6|K-2|x / #3|~7.5||", notices: said("!Padded.*line 4")},
		{name: "with an extra empty cell", data: head + "3,7,,K-3,\n", want: want + " / #3|#7||K-3", notices: said(`!extra, empty cell \(line 4\)`)},
		{name: "short, where each line ends in a separator", data: "a,n,b\nx,1,p,\ny,2,q,\nz,r,\n",
			want: "a|n|b / x|#1|p / y|#2|q / z||", notices: said("!wrong number of cells")},
		{name: "in a column that is text anyway", data: head + "3,many,K-3,\n4,8,K-4,\n5,few,y\n",
			want: "id|n|sku|note / #1|5|K-1| / #2|6|K-2|x / #3|many|K-3| / #4|8|K-4| / #5|few|y|", notices: said("!Padded", "!kept as text")},
		{name: "a code in a file of uneven rows", data: "a,zip,b\nx,10001,p\ny,02134\nz,10002\n",
			want: "a|zip|b / x|10001|p / y|02134| / z|10002|", notices: said("Padded")},
	})
}

func TestOddRowsShowNoHiddenValue(t *testing.T) {
	for _, data := range []string{
		"email,item,n\nsecret,x,130\n,y,245\nsecret total,,375\nsecret2,x,41\n,y,58\nsecret2 total,,99\n",
		"email,item,n\nsecret,x,130\n,y,245\nsecret2,x,41\n,y,58\n",
		"email,n\na,401\nb,302\nc,503\nsecret,1206\n",
		"day,email,n\n2026-01-01,a,5\n,secret,\n2026-01-02,b,7\n",
		"day,n,email\nsecret,secret,secret\n2026-01-01,5,a\nsecret line,,\n2026-01-02,7,b\n2026-01-03,8,c\n",
	} {
		text := outcome(example{data: data, columns: hideEmail}.read(t, 0))
		if strings.Contains(text, "secret") || strings.Contains(text, "email") {
			t.Errorf("%q gave %s", data, text)
		}
	}
}
