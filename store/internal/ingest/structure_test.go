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
		{name: "a semicolon in every line, and quotes beside commas", data: "a,b;c\n\"x\",p;q\ny,r;s\n", want: "a|b;c / x|p;q / y|r;s"},
		{name: "a comma in every line, and quotes beside semicolons", data: "a;b,c;d\n\"x\";1,5\ny;2,5;z\n",
			want: "a|b,c|d / x|~1.5| / y|~2.5|z", notices: said("!Padded")},
		{name: "bars in the last rows", data: "id,tags\n1,a\n2,b|c\n3,d|e\n", want: "id|tags / #1|a / #2|b|c / #3|d|e"},
		{name: "commas in a tab file", data: "name\tn\nLin, Mei, Dr\t1\nOkafor, Ada, Ms\t2\n", want: "name|n / Lin, Mei, Dr|#1 / Okafor, Ada, Ms|#2"},
		{name: "prose above semicolons", data: strings.Repeat("Made on March 3, 2026\n", 9) + "a;b\nx;1,5\ny;2,5\n",
			want: "a|b / x|~1.5 / y|~2.5", notices: said("Skipped 9 rows")},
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
		{name: "closed by a later inch mark", data: "a,b,c\n1,\"x,2\n3,y,4\n5,27\",6\n",
			want: "a|b|c / #1|x,2\n3,y,4\n5,27|#6", notices: said("!ambiguous.*line 2")},
		{name: "an address with a house number", data: "a,b,n\nBea,Sol 1,100\nAna,\"Mayor, 12\nMadrid, ES\",250\n",
			want: "a|b|n / Bea|Sol 1|#100 / Ana|Mayor, 12\nMadrid, ES|#250"},
		{name: "closed by an inch mark, among spaces", data: "a, b, c\n1, \"x, 2\n5, 27\", 6\n",
			want: "a|b|c / #1|x, 2\n5, 27|#6", notices: said("!ambiguous.*line 2")},
		{name: "closed in another column", data: "a,b,c\np,\"x,q\nr,s,t\"\n", want: `a|b|c / p|"x|q / r|s|t"`, notices: said(open)},
		{name: "ditto marks", data: "a,b,c\nk,x,1\nl,\",2\nm,\",3\nn,y,4\n",
			want: "a|b|c / k|x|#1 / l|,2\nm,|#3 / n|y|#4", notices: said("!ambiguous.*line 3")},
		{name: "a valid cell of lines like rows", data: "a,b\n0,w\n1,\"x\n2,y\"\n", want: "a|b / #0|w / #1|x\n2,y", notices: said("!ambiguous.*line 3")},
		{name: "an address", data: "a,b,c\n1,\"Main St, Apt\nTown, CA 90210\",x\n2,y,z\n", want: "a|b|c / #1|Main St, Apt\nTown, CA 90210|x / #2|y|z"},
		{name: "undoubled", data: "a;b\n\"say \"hi\"; now\";1\n\"24\"\";2\n\"Big\" box;3\n", want: `a|b / say "hi"; now|#1 / 24"|#2 / "Big" box|#3`},
		{name: "backslashes", data: "a,b\n\"say \\\"hi\\\" now\",1\n\"C:\\\",2\n", want: `a|b / say "hi" now|#1 / C:\|#2`},
		{name: "closed by an inch mark, beside a quoted cell", data: "a,b,c\n\"p, q\",\"x,2\nr,27\",6\ns,y,7\n",
			want: "a|b|c / p, q|x,2\nr,27|#6 / s|y|#7", notices: said("!ambiguous.*line 2")},
		{name: "closed by an inch mark, among short rows", data: "a,b,c,d\n1,\"x,2\n3,y,4,z\n5,27\",6\n7,w,8,z\n",
			want: `a|b|c|d / #1|"x|#2| / #3|y|#4|z / #5|27"|#6| / #7|w|#8|z`, notices: said("Padded", open)},
		{name: "closed by an inch mark, beside amounts", data: "a;b;c\nk;\"x;€2,5\nl;27\";€6\n",
			want: "a|b|c / k|x;€2,5\nl;27|#6", notices: said("!ambiguous.*line 2")},
		{name: "a valid cell of lines like rows of text", data: "a,b\nk,\"x\nl,y\nm,z\"\n", want: "a|b / k|x\nl,y\nm,z", notices: said("!ambiguous.*line 2")},
		{name: "a list of items", data: "a,b,c\n1,\"Mug, 2\nCup, 3\nPot, 4\",x\n2,y,z\n", want: "a|b|c / #1|Mug, 2\nCup, 3\nPot, 4|x / #2|y|z"},
		{name: "texts as formulas", data: "zip,b\n=\"02134\",=\"x, y\"\n=\"10001\",=\"a\"&B2\n", want: `zip|b / 02134|x, y / 10001|="a"&B2`},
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
		{name: "rows with no header above", data: "1,2,3\n4,5,6\n\nw,x,y,z\n7,8,9,0\n",
			want: "w|x|y|z / #7|#8|#9|#0", notices: said("!look like a table.*header: none")},
		{name: "a title over one column", data: "Weights\n\nkg\n1\n2\n", want: "kg / #1 / #2", notices: said(skipped)},
		{name: "a header marked as a comment", data: "# made today\n# item,qty\nAwl,2\nBit,4\n",
			want: "# item|qty / Awl|#2 / Bit|#4", notices: said("Skipped 1 row")},
		{name: "a column named #", data: "#,item\n#1,Awl\n# 2,Bit\n", want: "#|item / #1|Awl / # 2|Bit"},
		{name: "names", data: "a, A ,,a_2,column_3\n1,2,3,4,5\n", want: "a|A_3|column_3_2|a_2|column_3 / #1|#2|#3|#4|#5"},
		{name: "an index without a name", data: ",a\n0,5\n1,6\n", want: "column_1|a / #0|#5 / #1|#6"},
		{name: "a last column without a name", data: "a,\nx,1\ny,2\n", want: "a|column_2 / x|#1 / y|#2"},
		{name: "years", data: "land,2024,2025\nA,5,6\nB,7,8\n", want: "land|2024|2025 / A|#5|#6 / B|#7|#8"},
		{name: "days", data: "land,2026-01-01,2026-01-02\nA,5,6\n", want: "land|2026-01-01|2026-01-02 / A|#5|#6"},
		{name: "numbered", data: "land,1,2,3\nA,5,6,9\n", want: "land|1|2|3 / A|#5|#6|#9"},
		{name: "none", data: "Awl,2\nBit,4\n", want: "column_1|column_2 / Awl|#2 / Bit|#4", notices: said("not a header")},
		{name: "none, over years", data: "Ann,1990\nBo,1985\n", want: "column_1|column_2 / Ann|#1990 / Bo|#1985", notices: said("not a header")},
		{name: "none, over text", data: "North,Pro\nSouth,Pro\n",
			want: "North|Pro / South|Pro", notices: said("!Line 1 was read as the header.*{data: {header: none}}")},
		{name: "units", data: "item,mass,price\n,kg,EUR\nAwl,2,5\n", want: "item|mass|price / Awl|#2|#5", notices: said("units.*line 2")},
		{name: "units under each column", data: "t,heat\n[s],°C\n1,20\n2,21\n", want: "t|heat / #1|#20 / #2|#21", notices: said("units")},
		{name: "a missing value is no unit", data: "item,qty\nAwl,n/a\nBit,4\n", want: "item|qty / Awl| / Bit|#4", notices: said("!missing")},
		{name: "a size is no unit", data: "item,size\nCap,L\nHat,58\nFez,56\n", want: "item|size / Cap|L / Hat|58 / Fez|56", notices: said(`!"L" \(line 2\)`)},
		{name: "two rows", data: "Land,Sales,,Cost,\n,Q1,Q2,Q1,Q2\nA,1,2,3,4\n",
			want: "Land|Sales Q1|Sales Q2|Cost Q1|Cost Q2 / A|#1|#2|#3|#4", notices: said("two rows")},
		{name: "two rows, cut short", data: ",2025,,2026\nLand,Q1,Q2,Q1,Q2\nA,1,2,3,4\n",
			want: "Land|2025 Q1|2025 Q2|2026 Q1|2026 Q2 / A|#1|#2|#3|#4", notices: said("two rows")},
		{name: "two full rows", data: "Who,Sales,Sales\nname,net,gross\nA,1,2\n", want: "name|net|gross / A|#1|#2", notices: said("two rows")},
		{name: "repeated", data: "item,qty\nAwl,2\n\ufeffitem,qty\nBit,4\n", want: want, notices: said("repeating the header.*line 3")},
		{name: "more comments than a head has rows", data: strings.Repeat("# note\n", 30_000) + body, want: want, notices: said("Skipped 30000 rows")},
		{name: "comments without a space, above text", data: "#made by us, today\n#v2,beta\na,b\nx,y\n", want: "a|b / x|y", notices: said("Skipped 2 rows")},
		{name: "a first name with #", data: "#id,b\nx,y\n", want: "#id|b / x|y"},
		{name: "a padded title above text", data: "People,\nMade,2026-01-05\n,\na,b\nx,y\n", want: "a|b / x|y", notices: said("Skipped 2 rows")},
		{name: "a blank line in text", data: "a,b\nw,x\n\ny,z\np,q\n", want: "a|b / w|x / y|z / p|q"},
		{name: "underlined", data: "| item | qty |\n|:---|---|\n| Awl | 2 |\n| Bit | 4 |\n", want: want, notices: said("marks under the header.*line 2")},
		{name: "codes over descriptions", data: "id,nm,ag\nNumber,Name,Age\n1,Ann,30\n2,Bo,41\n",
			want: "Number|Name|Age / #1|Ann|#30 / #2|Bo|#41", notices: said("!two rows")},
		{name: "none, over addresses", data: "Ann,ann@a.example\nBo,bo@b.example\n",
			want: "Ann|ann@a.example / Bo|bo@b.example", notices: said("!Line 1 was read as the header")},
		{name: "none, with a missing value", data: "Ann,,x\nBo,5,y\n", want: "Ann|column_2|x / Bo|#5|y", notices: said("!Line 1 was read as the header")},
		{name: "NUL in a name", data: "i\x00tem,qty\x00\nAwl,2\nBit,4\n", want: want},
	})
}

func TestOddRows(t *testing.T) {
	check(t, []example{
		{name: "short", data: "a;b;c\nx;1\ny\nz;2;3\nw\n", want: "a|b|c / x|#1| / y|| / z|#2|#3 / w||", notices: said("Padded 3 rows")},
		{name: "long", data: "a,b\nx,1\ny,2,oops\nz,3\n", want: "a|b|column_3 / x|#1| / y|#2|oops / z|#3|", notices: said("!extra.*line 3")},
		{name: "long and first", data: "a,b\nx,y,z\np,q\nr,s\n", want: "a|b|column_3 / x|y|z / p|q| / r|s|", notices: said("!extra.*line 2")},
		{name: "all long", data: "a,b\nx,1,2\ny,3,4\n", want: "a|b|column_3 / x|#1|#2 / y|#3|#4", notices: said("!2 rows with extra")},
		{name: "footnotes", data: "a,b\nx,1\ny,2\n\nFigures are rounded\nSee above,\n",
			want: "a|b / x|#1 / y|#2", notices: said("2 rows of notes.*lines 5, 6")},
		{name: "a footnote with a semicolon", data: "a,b\nx,1\ny,2\nSource: one; two\n", want: "a|b / x|#1 / y|#2", notices: said("notes")},
		{name: "a count under numbers", data: "a,b\n1,x\n2,y\n(2 rows)\n", want: "a|b / #1|x / #2|y", notices: said("notes")},
		{name: "a code fence", data: "```csv\na,b\nx,1\n```\n", want: "a|b / x|#1", notices: said("Skipped", "notes")},
		{name: "a last row with only a title", data: "a,b\nUp,4\nTotal Recall,7\nAlien: Romulus,\nNote pad,\n",
			want: "a|b / Up|#4 / Total Recall|#7 / Alien: Romulus| / Note pad|"},
		{name: "long and last", data: "a,b\np,q\nr,s\n\nx,y,z\n", want: "a|b|column_3 / p|q| / r|s| / x|y|z", notices: said("!extra.*line 5")},
		{name: "a footnote with a comma", data: "a,b\nx,1\ny,2\n\nGenerated on March 3, 2026\n",
			want: "a|b / x|#1 / y|#2", notices: said("1 row of notes.*line 5")},
		{name: "a comment at the end", data: "a,b\nx,1\n# the end, 1 row\n", want: "a|b / x|#1", notices: said("notes")},
		{name: "keys and values at the end", data: "a,b,c\n1,x,10\n2,y,20\n3,z,30\n\nAuthor,Ada\nRows,3\n",
			want: "a|b|c / #1|x|#10 / #2|y|#20 / #3|z|#30", notices: said("2 rows of notes")},
		{name: "a closing balance", data: "Tag;An;Text;Betrag;Art\n13.01.2026;A;x;-1,5;EC\n14.01.2026;B;y;2;EC\nKontostand;14.01.2026;0,5\n",
			want: "Tag|An|Text|Betrag|Art / @2026-01-13|A|x|~-1.5|EC / @2026-01-14|B|y|~2|EC", notices: said("notes.*line 4")},
		{name: "a short row after a blank line", data: "a,b,c\nx,1,2\ny,3,4\n\nNote pad,5\n",
			want: "a|b|c / x|#1|#2 / y|#3|#4 / Note pad|#5|", notices: said("!Padded")},
		{name: "notes far from the start", data: "a,b\n" + strings.Repeat("\"x\ny\",1\n", 9000) + "\nFigures are rounded\n",
			want: "a|b" + strings.Repeat(" / x\ny|#1", 9000), notices: said("notes.*line 18003")},
	})
}

func TestHeaderAboveTheHeadingOfAGroup(t *testing.T) {
	check(t, []example{{
		name: "with one name", data: "Acme Ltd\n\n,Total\nIncome,\nSales,124.5\nServices,31.25\nCosts,\nRent,15\nWages,47\n",
		want: "column_1|Total / Income| / Sales|~124.5 / Services|~31.25 / Costs| / Rent|~15 / Wages|~47", notices: said("Skipped"),
	}})
}
