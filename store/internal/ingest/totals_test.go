package ingest

import "testing"

func TestTotals(t *testing.T) {
	const head, rows, want = "shop,n,sales\n", "A,12,340\nB,7,198\n", "shop|n|sales / A|#12|#340 / B|#7|#198"
	const left, kept = "Left out 1 row with the total", "!Kept 1 row labelled as a total"
	check(t, []example{
		{name: "last", data: head + rows + "Grand Total:,19,538\n", want: want, notices: said(left + ".*line 4")},
		{name: "first", data: head + "TOTAL,19,538\n" + rows, want: want, notices: said(left + ".*line 2")},
		{name: "first and last", data: head + "Total,19,538\n" + rows + "Total,19,538\n", want: want, notices: said("Left out 2 rows")},
		{name: "with more words", data: head + rows + "Total (2 shops),19,538\n", want: want, notices: said(left)},
		{name: "in Russian", data: head + rows + "Итого,19,538\n", want: want, notices: said(left)},
		{name: "in Japanese", data: head + rows + "合計,19,538\n", want: want, notices: said(left)},
		{name: "with an average", data: head + rows + "Total,9.5,538\n", want: want, notices: said(left)},
		{name: "above a footnote", data: head + rows + "\nTotal,,538\nUnaudited\n", want: want, notices: said("notes", left)},
		{name: "in German", data: "Nr;Ort;Umsatz\n1;A;1.000,50\n2;B;2,25\n;Summe;1.002,75\n", want: "Nr|Ort|Umsatz / #1|A|~1000.5 / #2|B|~2.25", notices: said(left)},
		{name: "in a column of dates", data: "n,day\n1,2026-01-01\n2,2026-01-02\n3,Total\n", want: "n|day / #1|@2026-01-01 / #2|@2026-01-02", notices: said(left)},
		{name: "small", data: "a,n\nx,1\ny,2\nTotal,3\n", want: "a|n / x|#1 / y|#2", notices: said(left)},
		{name: "rounded", data: "a,n\nx,33%\ny,33%\nz,33%\nTotal,100%\n", want: "a|n / x|~0.33 / y|~0.33 / z|~0.33", notices: said(left)},
		{name: "rounded, of small figures", data: "a,n\nx,1.2\ny,1.2\nz,1.2\nTotal,3.7\n", want: "a|n / x|~1.2 / y|~1.2 / z|~1.2", notices: said(left)},
		{name: "of one row", data: head + "A,12,340\nTotal,12,340\n", want: "shop|n|sales / A|#12|#340", notices: said(left)},
		{name: "nested", data: "a,n\np,10\nq,20\nSubtotal,30\nr,5\nSubtotal,5\nNorth Total,35\ns,40\nt,2\nSub-total,42\nTotal South,42\nu,1\nTotal,78\n",
			want: "a|n / p|#10 / q|#20 / r|#5 / s|#40 / t|#2 / u|#1", notices: said("Left out 6 rows")},
		{name: "above their groups", data: "a,n\nTotal,77\nEast total,30\np,10\nq,20\nWest total,47\nr,40\ns,7\n",
			want: "a|n / p|#10 / q|#20 / r|#40 / s|#7", notices: said("Left out 3 rows")},
		{name: "as a category", data: "year,sex,n\n2025,F,11\n2025,M,12\n2025,Total,23\n2026,F,13\n2026,M,14\n2026,Total,27\n",
			want: "year|sex|n / #2025|F|#11 / #2025|M|#12 / #2026|F|#13 / #2026|M|#14", notices: said("Left out 2 rows")},
		{name: "not adding up", data: head + rows + "Total,25,600\n", want: want + " / Total|#25|#600", notices: said(kept + ".*line 4")},
		{name: "a customer", data: head + "A,12,340\nTotal,3,50\nB,7,198\n", want: "shop|n|sales / A|#12|#340 / Total|#3|#50 / B|#7|#198"},
		{name: "a customer and a total", data: head + "A,12,340\nTotal,3,50\nB,7,198\nTotal,22,588\n",
			want: "shop|n|sales / A|#12|#340 / Total|#3|#50 / B|#7|#198", notices: said(left + ".*line 5")},
		{name: "a customer whose id adds up", data: "id,who,n\n1,A,310\n2,B,720\n3,Total,400\n4,C,5\n", want: "id|who|n / #1|A|#310 / #2|B|#720 / #3|Total|#400 / #4|C|#5"},
		{name: "a firm whose count adds up", data: head + rows + "Total Wine,19,77\n", want: want + " / Total Wine|#19|#77"},
		{name: "zeros", data: head + "A,0,340\nB,0,198\nTotal,0,7\nC,0,1\n", want: "shop|n|sales / A|#0|#340 / B|#0|#198 / Total|#0|#7 / C|#0|#1"},
		{name: "without a label", data: head + rows + ",19,538\n", want: want, notices: said(left + ".*line 4")},
		{name: "under an unknown label", data: "a,n\nx,401\ny,302\nz,503\nAll,1206\n", want: "a|n / x|#401 / y|#302 / z|#503 / All|#1206", notices: said("!line 5.*total")},
		{name: "no label and no sum", data: head + rows + ",1,2\n", want: want + " / |#1|#2"},
		{name: "in brackets", data: head + rows + "-- (Total) --,19,538\n", want: want, notices: said(left)},
		{name: "with a remark", data: head + rows + "Report total (USD),19,538\n", want: want, notices: said(left)},
		{name: "small, with a weighted average", data: "a,n,price\nx,1,10\ny,2,40\nTotal,3,30\n", want: "a|n|price / x|#1|#10 / y|#2|#40", notices: said(left)},
		{name: "a last customer whose id adds up", data: "id,who,n\n1,A,310\n2,B,720\n3,Total,400\n", want: "id|who|n / #1|A|#310 / #2|B|#720 / #3|Total|#400", notices: said(kept)},
		{name: "of a balanced ledger", data: "a,n\nx,100\ny,-100\nTotal,0\n", want: "a|n / x|#100 / y|#-100", notices: said(left)},
		{name: "above an average", data: head + rows + "Total,19,538\nAverage,9.5,269\n", want: want, notices: said("notes.*line 5", left)},
		{name: "for each currency", data: "a,in,n\np,EUR,100\nq,USD,200\nr,EUR,50\nTotal,EUR,150\nTotal,USD,200\n",
			want: "a|in|n / p|EUR|#100 / q|USD|#200 / r|EUR|#50", notices: said("Left out 2 rows")},
		{name: "for each year, and for all", data: "a,year,n\np,2025,100\np,2026,30\nq,2025,200\nq,2026,40\nTotal,2025,300\nTotal,2026,70\nGrand total,,370\n",
			want: "a|year|n / p|#2025|#100 / p|#2026|#30 / q|#2025|#200 / q|#2026|#40", notices: said("Left out 3 rows")},
		{name: "a subtotal that does not add up", data: head + rows + "Subtotal,25,600\nC,1,2\n", want: want + " / Subtotal|#25|#600 / C|#1|#2", notices: said(kept + ".*line 4")},
		{name: "in the wrong column", data: "a,b,n\nx,y,100\nx,z,250\nTotal,350\n", want: "a|b|n / x|y|#100 / x|z|#250 / Total|350|", notices: said(kept, "!Padded")},
		{name: "a firm like the one before", data: "a,n\nAcme,100\nTotal Fitness,100\nBolt,7\n", want: "a|n / Acme|#100 / Total Fitness|#100 / Bolt|#7"},
	})
}
