package ingest

import (
	"strings"
	"testing"
)

func TestSeparators(t *testing.T) {
	const two = "item|qty / Awl|#2 / Bit|#4"
	check(t, []example{
		{name: "semicolons", data: "item;qty\nAwl;2\nBit;4\n", want: two},
		{name: "tabs", file: "data.TSV", data: "item\tqty\nAwl\t2\nBit\t4", want: two},
		{name: "bars", data: "item|qty\nAwl|2\nBit|4\n", want: two},
		{name: "CR", data: "item,qty\rAwl,2\rBit,4\r", want: two},
		{name: "mixed line ends", data: "item,qty\r\r\nAwl,2\rBit,4\n\x1a", want: two},
		{name: "spaces", data: "item , \"qty\"\n Awl , 2\n\"Bit\" , \"4\" \n", want: two},
		{name: "one at each line's end", data: "item;qty;\nAwl;2;\nBit;4;\n", want: two},
		{name: "one at each row's end", data: "item,qty\nAwl,2,\nBit,4,\n", want: two},
		{name: "one at the header's end", data: "item,qty,\nAwl,2\nBit,4\n", want: two},
		{name: "empty margin", data: ",,\n,item,qty\n,Awl,2\n,,\n,Bit,4\n", want: two},
		{name: "sep line", data: "sep=|\nitem|qty\nAwl|2\nBit|4\n", want: two},
		{name: "quoted sep line after a BOM", data: "\ufeff\"sep=,\"\r\nitem,qty\r\nAwl,2\r\nBit,4\r\n", want: two},
		{name: "sep line overrules", data: "sep=,\na;b,c\nx;y,z\n", want: "a;b|c / x;y|z"},
		{name: "a decimal comma in each row", data: "a;b\n1,5;2,5\n3,5;4,5\n", want: "a|b / ~1.5|~2.5 / ~3.5|~4.5"},
		{name: "a comma in every line", data: "Name;Preis, netto\nA;1,5\nB;2,5\n", want: "Name|Preis, netto / A|~1.5 / B|~2.5"},
		{name: "semicolons in each row", data: "id,tags\n1,a;b;c\n2,d;e;f\n", want: "id|tags / #1|a;b;c / #2|d;e;f"},
		{name: "bars in the last rows", data: "id,tags\n1,a\n2,b|c\n3,d|e\n", want: "id|tags / #1|a / #2|b|c / #3|d|e"},
		{name: "commas in a tab file", data: "name\tn\nLin, Mei, Dr\t1\nOkafor, Ada, Ms\t2\n", want: "name|n / Lin, Mei, Dr|#1 / Okafor, Ada, Ms|#2"},
		{name: "prose above semicolons", data: strings.Repeat("Made on March 3, 2026\n", 9) + "a;b\nx;1,5\ny;2,5\n", want: "a|b / x|~1.5 / y|~2.5", notices: said("Skipped 9 rows")},
		{name: "one column", data: "city\nGhent\nPorto\n", want: "city / Ghent / Porto"},
		{name: "one column of decimal commas", data: "kg\n1,5\n2\n3,25\n", want: "kg / ~1.5 / ~2 / ~3.25"},
		{name: "one column of phrases", data: "note\nlate, again\nfine\nlost, found, sent\n", want: "note / late, again / fine / lost, found, sent"},
		{name: "one column with a missing value", data: "n\n1\n\"\"\n3\n", want: "n / #1 /  / #3"},
		{name: "identical rows", data: "a,b\nx,1\nx,1\n", want: "a|b / x|#1 / x|#1"},
		{name: "header only", data: "a,b\n", want: "a|b"},
		{name: "no values in a column", data: "a,b,c\n1,,NA\n2,,NA\n", want: "a|b|c / #1||NA / #2||NA"},
		{name: "nothing", data: "", err: "^data.csv is empty"},
		{name: "only blanks", data: "\ufeff \n,,\n", err: "^data.csv is empty"},
	})
}

func TestQuotes(t *testing.T) {
	const open = "not closed.*line 2"
	check(t, []example{
		{name: "valid", data: "a,b\n\"x, \"\"y\"\"\",\"l1\r\n\r\nl2\"\n\" z \",\"\"\n", want: "a|b / x, \"y\"|l1\n\nl2 /  z |"},
		{name: "never closed", data: "a,b,c\n1,\"x,2\n3,y,4\n", want: `a|b|c / #1|"x|#2 / #3|y|#4`, notices: said(open)},
		{name: "not closed, before a quoted cell", data: "a,b,c\n1,\"x,2\n3,\"y\",4\n", want: `a|b|c / #1|"x|#2 / #3|y|#4`, notices: said(open)},
		{name: "not closed, beside a quoted cell", data: "a,b,c\n1,\"x,\"y\"\n", want: `a|b|c / #1|"x|y`, notices: said(open)},
		{name: "closed by a later inch mark", data: "a,b,c\n1,\"x,2\n3,y,4\n5,27\",6\n", want: `a|b|c / #1|"x|#2 / #3|y|#4 / #5|27"|#6`, notices: said(open)},
		{name: "closed in another column", data: "a,b,c\np,\"x,q\nr,s,t\"\n", want: `a|b|c / p|"x|q / r|s|t"`, notices: said(open)},
		{name: "ditto marks", data: "a,b,c\nk,x,1\nl,\",2\nm,\",3\nn,y,4\n", want: `a|b|c / k|x|#1 / l|"|#2 / m|"|#3 / n|y|#4`, notices: said("not closed in 2 rows")},
		{name: "a valid cell of lines like rows", data: "a,b\n0,w\n1,\"x\n2,y\"\n", want: "a|b / #0|w / #1|x\n2,y", notices: said("!ambiguous.*line 3")},
		{name: "an address", data: "a,b,c\n1,\"Main St, Apt\nTown, CA 90210\",x\n2,y,z\n", want: "a|b|c / #1|Main St, Apt\nTown, CA 90210|x / #2|y|z"},
		{name: "undoubled", data: "a;b\n\"say \"hi\"; now\";1\n\"24\"\";2\n\"Big\" box;3\n", want: `a|b / say "hi"; now|#1 / 24"|#2 / "Big" box|#3`},
		{name: "backslashes", data: "a,b\n\"say \\\"hi\\\" now\",1\n\"C:\\\",2\n", want: `a|b / say "hi" now|#1 / C:\|#2`},
	})
}

func TestHeaders(t *testing.T) {
	const body, want = "item,qty\nAwl,2\nBit,4\n", "item|qty / Awl|#2 / Bit|#4"
	const skipped = "Skipped .* above the table"
	check(t, []example{
		{name: "title", data: "Stock\n" + body, want: want, notices: said(`Skipped 1 row.*line 1.*"Stock"`)},
		{name: "title with a comma", data: "Stock, March\n\n" + body, want: want, notices: said(skipped)},
		{name: "comments", data: "# by: me, today\n#\n#v2\n" + body, want: want, notices: said("Skipped 3 rows")},
		{name: "very many comments", data: strings.Repeat("# note, and more\n", 5000) + body, want: want, notices: said("Skipped 5000 rows")},
		{name: "keys and values", data: "Account,1234\nCurrency,EUR\n\n" + body, want: want, notices: said(skipped)},
		{name: "keys with colons", data: "Report:,Stock\nBy:,Ada\n" + body, want: want, notices: said(skipped)},
		{name: "a date right above", data: "Exported,2026-01-05\n" + body, want: want, notices: said(skipped)},
		{name: "more keys than rows", data: strings.Repeat("Key;Value\n", 40) + "Tag;Text;Betrag\n13.01.2026;Miete;-5,5\n",
			want: "Tag|Text|Betrag / @2026-01-13|Miete|~-5.5", notices: said("Skipped 40 rows")},
		{name: "padded keys above a table of text", data: "Source,Web,\n,,\na,b,c\nx,y,z\n", want: "a|b|c / x|y|z", notices: said(skipped)},
		{name: "a wider summary", data: "From,To,Balance\n2026-01-01,2026-01-31,5\n\n" + body, want: want, notices: said(skipped)},
		{name: "another table", data: "a,b,c\n1,2,3\n4,5,6\n\nw,x,y,z\n7,8,9,0\n", want: "w|x|y|z / #7|#8|#9|#0", notices: said("!look like a table")},
		{name: "a title over one column", data: "Weights\n\nkg\n1\n2\n", want: "kg / #1 / #2", notices: said(skipped)},
		{name: "a header marked as a comment", data: "# made today\n# item,qty\nAwl,2\nBit,4\n", want: "# item|qty / Awl|#2 / Bit|#4", notices: said("Skipped 1 row")},
		{name: "a column named #", data: "#,item\n#1,Awl\n# 2,Bit\n", want: "#|item / #1|Awl / # 2|Bit"},
		{name: "names", data: "a, A ,,a_2,column_3\n1,2,3,4,5\n", want: "a|A_3|column_3_2|a_2|column_3 / #1|#2|#3|#4|#5"},
		{name: "an index without a name", data: ",a\n0,5\n1,6\n", want: "column_1|a / #0|#5 / #1|#6"},
		{name: "a last column without a name", data: "a,\nx,1\ny,2\n", want: "a|column_2 / x|#1 / y|#2"},
		{name: "years", data: "land,2024,2025\nA,5,6\nB,7,8\n", want: "land|2024|2025 / A|#5|#6 / B|#7|#8"},
		{name: "days", data: "land,2026-01-01,2026-01-02\nA,5,6\n", want: "land|2026-01-01|2026-01-02 / A|#5|#6"},
		{name: "numbered", data: "land,1,2,3\nA,5,6,9\n", want: "land|1|2|3 / A|#5|#6|#9"},
		{name: "none", data: "Awl,2\nBit,4\n", want: "column_1|column_2 / Awl|#2 / Bit|#4", notices: said("not a header")},
		{name: "none, over years", data: "Ann,1990\nBo,1985\n", want: "column_1|column_2 / Ann|#1990 / Bo|#1985", notices: said("not a header")},
		{name: "none, over text", data: "North,Pro\nSouth,Pro\n", want: "North|Pro / South|Pro", notices: said("!Line 1 was read as the header")},
		{name: "units", data: "item,mass,price\n,kg,EUR\nAwl,2,5\n", want: "item|mass|price / Awl|#2|#5", notices: said("units.*line 2")},
		{name: "units under each column", data: "t,heat\n[s],°C\n1,20\n2,21\n", want: "t|heat / #1|#20 / #2|#21", notices: said("units")},
		{name: "a missing value is no unit", data: "item,qty\nAwl,n/a\nBit,4\n", want: "item|qty / Awl| / Bit|#4", notices: said("missing")},
		{name: "a size is no unit", data: "item,size\nCap,L\nHat,58\nFez,56\n", want: "item|size / Cap|L / Hat|58 / Fez|56", notices: said(`!"L" \(line 2\)`)},
		{name: "two rows", data: "Land,Sales,,Cost,\n,Q1,Q2,Q1,Q2\nA,1,2,3,4\n", want: "Land|Sales Q1|Sales Q2|Cost Q1|Cost Q2 / A|#1|#2|#3|#4", notices: said("two rows")},
		{name: "two rows, cut short", data: ",2025,,2026\nLand,Q1,Q2,Q1,Q2\nA,1,2,3,4\n", want: "Land|2025 Q1|2025 Q2|2026 Q1|2026 Q2 / A|#1|#2|#3|#4", notices: said("two rows")},
		{name: "two full rows", data: "Who,Sales,Sales\nname,net,gross\nA,1,2\n", want: "name|net|gross / A|#1|#2", notices: said("two rows")},
		{name: "repeated", data: "item,qty\nAwl,2\n\ufeffitem,qty\nBit,4\n", want: want, notices: said("repeat the header.*line 3")},
	})
}

func TestOddRows(t *testing.T) {
	check(t, []example{
		{name: "short", data: "a;b;c\nx;1\ny\nz;2;3\nw\n", want: "a|b|c / x|#1| / y|| / z|#2|#3 / w||", notices: said("Padded 3 rows")},
		{name: "long", data: "a,b\nx,1\ny,2,oops\nz,3\n", want: "a|b|column_3 / x|#1| / y|#2|oops / z|#3|", notices: said("!extra.*line 3")},
		{name: "long and first", data: "a,b\nx,y,z\np,q\nr,s\n", want: "a|b|column_3 / x|y|z / p|q| / r|s|", notices: said("!extra.*line 2")},
		{name: "all long", data: "a,b\nx,1,2\ny,3,4\n", want: "a|b|column_3 / x|#1|#2 / y|#3|#4", notices: said("!2 rows with extra")},
		{name: "footnotes", data: "a,b\nx,1\ny,2\n\nFigures are rounded\nSee above,\n", want: "a|b / x|#1 / y|#2", notices: said("2 rows of notes.*lines 5, 6")},
		{name: "a footnote with a semicolon", data: "a,b\nx,1\ny,2\nSource: one; two\n", want: "a|b / x|#1 / y|#2", notices: said("notes")},
		{name: "a count under numbers", data: "a,b\n1,x\n2,y\n(2 rows)\n", want: "a|b / #1|x / #2|y", notices: said("notes")},
		{name: "a code fence", data: "```csv\na,b\nx,1\n```\n", want: "a|b / x|#1", notices: said("Skipped", "notes")},
	})
}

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
		{name: "without a label", data: head + rows + ",19,538\n", want: want + " / |#19|#538", notices: said("!line 4.*total")},
		{name: "under an unknown label", data: "a,n\nx,401\ny,302\nz,503\nAll,1206\n", want: "a|n / x|#401 / y|#302 / z|#503 / All|#1206", notices: said("!line 5.*total")},
		{name: "no label and no sum", data: head + rows + ",1,2\n", want: want + " / |#1|#2"},
	})
}
