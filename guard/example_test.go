package guard_test

import (
	"fmt"

	"reckon/guard"
)

func ExampleCheck() {
	rules := guard.Rules{Tables: []string{"orders", "regions"}, Schema: []string{"main"}}

	query, _ := guard.Check("SELECT count(*) FROM ORDERS WHERE product <> 'delete'; -- all", rules)
	fmt.Println(query.SQL())
	fmt.Println(query.Tables())

	_, err := guard.Check("WITH x AS (SELECT 1) DELETE FROM orders", rules)
	fmt.Println(err)
	// Output:
	// SELECT count(*) FROM ORDERS WHERE product <> 'delete'
	// [orders]
	// Only SELECT can run, since the data is read-only, and this starts with "DELETE". Send one SELECT, with or without WITH.
}

func ExampleLex() {
	tokens, _ := guard.Lex(`sum("net ""of"" tax") /* dollars */ >= :minimum`, guard.SQLite)
	fmt.Println(tokens[0].Is("SUM"), tokens[1].Inner[0].Value(), tokens[2].Text, tokens[3].Kind == guard.Param)
	// Output: true net "of" tax >= true
}
