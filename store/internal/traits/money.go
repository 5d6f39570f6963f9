package traits

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"reckon/store/table"
)

var (
	moneyName = newNamePattern(
		"net|gross|fee|fees|tax|vat|total|sum|value|sales|paid|debit|credit|wert|prix|valor|suma",
		"amount|amt|price|cost|revenue|balance|spend|salary|profit|betrag|preis|umsatz|saldo|"+
			"bedrag|montant|import[eo]|precio|belopp|kwota|сумма|金額|金额")
	// otherName matches numbers that are not money, though they are often found beside it.
	otherName = newNamePattern(
		"qty|units|items|count|n|pcs|kg|lbs|km|miles|minutes|seconds|litres|liters|"+
			"hours|days|nights|seats|age|year|month|area|score|clicks|visits|orders|lat|lon|pct|%",
		"quantit|menge|anzahl|aantal|cantidad|weight|gewicht|population|percent|impression|duration|"+
			"rating|volume|itude|distance|数量|количеств|ilość")
	rateName = newNamePattern("rate|fx|xr|kurs|taux|koers|tasa|cambio", "exchange|wechselkurs")
	// convertedName matches an amount that is already in the books' own currency.
	convertedName = newNamePattern("base|home|reporting|functional|converted|normalized|normalised",
		"hauswährung|dmbtr")
	currencyName = newNamePattern("cur|ccy|curr",
		"currenc|währung|waehrung|devise|moneda|valuta|waluta|munt|валюта|通貨|币")
)

// IsRate reports whether a column is named like a rate of exchange.
func IsRate(c table.Column) bool { return rateName.matches(c) }

// mayBeMoney reports whether a number column may hold amounts, given the column with their currency or sign.
func (s Sample) mayBeMoney(column, beside int) bool {
	c := s.Columns[column]
	switch {
	case otherName.matches(c) || IsRate(c) || c.Unit == "%":
		return false
	case moneyName.matches(c):
		return true
	case keyName.matches(c):
		return false
	}
	namedLikeMoney := func(other int) bool { return moneyName.matches(s.Columns[other]) }
	if slices.ContainsFunc(s.near(column, isNumber), namedLikeMoney) {
		return !c.Whole
	}
	return !c.Whole || column == beside-1 || column == beside+1 || len(s.near(column, isNumber)) == 0
}

// commonCurrencies are the codes that seldom mean anything else. A column of other three-letter codes, such as
// those of airports, may hold a currency's code by chance.
var commonCurrencies = strings.Fields(`USD EUR GBP JPY CHF CAD AUD NZD CNY INR SEK NOK DKK PLN CZK HUF
	BRL MXN ZAR SGD HKD KRW RUB TRY AED`)

// letterSymbols are the currency symbols that are written in letters.
var letterSymbols = strings.Fields("zł kr kč ft fr lei")

func isCurrency(text string) bool {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		const longestSymbol = 3                  // as in US$
		isRating := strings.Contains(text, "$$") // a price class, such as $$$
		return len([]rune(text)) <= longestSymbol && !strings.ContainsFunc(text, unicode.IsDigit) && !isRating
	}
	_, err := currency.ParseISO(text)
	return err == nil || slices.Contains(letterSymbols, bareWord(text))
}

func isCommonCurrency(text string) bool {
	return slices.Contains(commonCurrencies, strings.ToUpper(text)) || isCurrency(text) && len([]rune(text)) == 1
}

func namesItsCurrency(c table.Column) bool {
	return c.Unit != "" || convertedName.matches(c) ||
		slices.ContainsFunc(strings.Fields(wordsOf(c.Name)), isCommonCurrency)
}

// IsUnconvertedMoney reports whether a column is named like an amount, and does not say in which currency.
func IsUnconvertedMoney(c table.Column) bool {
	return moneyName.matches(c) && !otherName.matches(c) && !IsRate(c) && !namesItsCurrency(c)
}

// Currencies returns the place of the one column of currencies, or None.
func (s Sample) Currencies() int {
	places := slices.DeleteFunc(s.near(-1, isText), func(place int) bool { return !s.holdsCurrencies(place) })
	if len(places) != 1 || len(s.Rows) == 0 {
		return None
	}
	return places[0]
}

// currencyOf returns the nearest column of currencies, unless the amounts say that they are all in one.
func (s Sample) currencyOf(column int) (int, bool) {
	c := s.Columns[column]
	if namesItsCurrency(c) {
		return None, false
	}
	candidates := slices.DeleteFunc(s.near(column, isText), func(place int) bool { return !s.holdsCurrencies(place) })
	if len(candidates) == 0 {
		return None, false
	}
	// Beside source_currency and target_currency, source_amount goes with the first.
	first, _, _ := strings.Cut(wordsOf(c.Name), " ")
	sharesFirstWord := func(place int) bool { return strings.HasPrefix(wordsOf(s.Columns[place].Name), first+" ") }
	beside := candidates[max(slices.IndexFunc(candidates, sharesFirstWord), 0)]
	return beside, s.mayBeMoney(column, beside)
}

func (s Sample) holdsCurrencies(column int) bool {
	groups := s.groups(column)
	fitting, common := 0, false
	for v := range groups {
		if isCurrency(v.String()) {
			fitting++
		}
		common = common || isCommonCurrency(v.String())
	}
	if currencyName.matches(s.Columns[column]) {
		// A few values that repeat may be the names of currencies, such as Euro.
		return 2*fitting >= len(groups) || len(groups) <= 12 && 2*len(groups) <= len(s.Rows)
	}
	return common && 10*fitting >= 9*len(groups)
}

// sides are the words for the two sides of an account, in pairs, with money out first.
const sides = `d/c dr/cr db/cr dbit/crdt debit/credit debet/credit debet/kredit débit/crédit débito/crédito
	debito/credito s/h soll/haben belastung/gutschrift ausgabe/einnahme ausgang/eingang af/bij uit/in
	cargo/abono debe/haber gasto/ingreso dare/avere uscita/entrata dépense/recette saída/entrada
	obciążenie/uznanie расход/приход дебет/кредит 出金/入金 支出/収入 支出/收入 借/贷
	-/+ out/in outflow/inflow outgoing/incoming expense/income withdrawal/deposit sent/received`

// cardName matches a column in which debit and credit are kinds of card.
var cardName = newNamePattern("card|karte|carte|tarjeta|funding|method|tender", "cardtype")

// signOf returns the column that gives the sign of amounts which lack one. A few may be negative, as reversals are.
func (s Sample) signOf(column int) (int, bool) {
	const mostKinds = 6
	isSigned := func(rows []int) bool {
		notNegative := 0
		for _, row := range rows {
			if s.Rows[row][column].Float() >= 0 {
				notNegative++
			}
		}
		return !isMost(notNegative, len(rows))
	}
	for _, place := range s.near(column, isText) {
		groups := s.groups(place)
		if len(groups) == 0 || len(groups) > mostKinds {
			continue
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(groups)), isSigned) {
			continue
		}
		byWords := areSides(groups) && !cardName.matches(s.Columns[place]) &&
			s.mayBeMoney(column, place) && !s.isBalance(column)
		if byWords || len(groups) == 2 && s.movesBalanceBy(column, place) {
			return place, true
		}
	}
	return None, false
}

// bareWord returns text in lower case, without the period of an abbreviation.
func bareWord(text string) string { return strings.ToLower(strings.TrimSuffix(text, ".")) }

// areSides reports whether the values include a pair of sides. One side alone will do, since the first rows may
// lack the other. A pair of single letters counts only if both are there, and no other value is.
func areSides(groups map[table.Value][]int) bool {
	for pair := range strings.FieldsSeq(sides) {
		fitting, isShort := 0, len(pair) <= len("d/c")
		for v := range groups {
			if slices.Contains(strings.Split(pair, "/"), bareWord(v.String())) {
				fitting++
			}
		}
		if fitting == 2 && (len(groups) == 2 || !isShort) || fitting == 1 && len(groups) == 1 && !isShort {
			return true
		}
	}
	return false
}

// SideOut returns the value that is a word for money going out, or else the first value.
func SideOut(values []string) string {
	for pair := range strings.FieldsSeq(sides) {
		out, _, _ := strings.Cut(pair, "/")
		if at := slices.IndexFunc(values, func(v string) bool { return bareWord(v) == out }); at >= 0 {
			return values[at]
		}
	}
	return values[0]
}

// movesBalanceBy reports whether some column rises by the amount in the rows with one side,
// and falls by it in those with the other.
func (s Sample) movesBalanceBy(amount, side int) bool {
	for _, balance := range s.near(amount, isNumber) {
		for _, backward := range []bool{false, true} {
			rises, fitting := map[table.Value]bool{}, 0
			steps := s.steps(balance, None, backward)
			for _, step := range steps {
				row := s.Rows[step.row]
				if _, seen := rises[row[side]]; !seen {
					rises[row[side]] = step.change > 0
				}
				if same(math.Abs(step.change), row[amount].Float()) && rises[row[side]] == (step.change > 0) {
					fitting++
				}
			}
			directions := map[bool]bool{}
			for _, rise := range rises {
				directions[rise] = true
			}
			if len(directions) == 2 && fitting >= 2 && isMost(fitting, len(steps)) {
				return true
			}
		}
	}
	return false
}
