package traits

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"reckon/store/table"
)

var (
	moneyName = named("net|gross|fee|fees|tax|vat|total|sum|value|sales|paid|debit|credit|wert|prix|valor|suma",
		"amount|amt|price|cost|revenue|balance|spend|salary|profit|betrag|preis|umsatz|saldo|bedrag|montant|import[eo]|precio|belopp|kwota|сумма|金額|金额")
	// otherName is for numbers that are no money, though they stand beside it.
	otherName = named("qty|units|items|count|n|pcs|kg|lbs|km|hours|days|nights|seats|age|year|month|area|score|clicks|visits|orders|lat|lon|pct|%",
		"quantit|menge|anzahl|aantal|cantidad|weight|gewicht|population|percent|impression|duration|rating|volume|itude")
	rateName = named("rate|fx|xr|kurs|taux|koers|tasa|cambio", "exchange|wechselkurs")
	// convertedName is for an amount that is already in the books' own currency.
	convertedName = named("base|home|reporting|functional|converted|normalized|normalised", "hauswährung")
	currencyName  = named("cur|ccy|curr", "currenc|währung|waehrung|devise|moneda|valuta|munt|валюта|通貨|币")
)

// IsRate reports whether a column is named like a rate of exchange.
func IsRate(c table.Column) bool { return rateName.fits(c) }

// mayBeMoney reports whether a number column may hold amounts, given the column that would qualify them.
func (s Sample) mayBeMoney(column, beside int) bool {
	c := s.Columns[column]
	switch {
	case otherName.fits(c) || IsRate(c) || c.Unit == "%":
		return false
	case moneyName.fits(c):
		return true
	case keyName.fits(c):
		return false
	}
	return !c.Whole || column == beside-1 || column == beside+1 || len(s.near(column, isNumber)) == 0
}

// Among codes of three letters, such as those of airports, some are currencies by chance. These seldom are.
var commonCurrencies = strings.Fields("USD EUR GBP JPY CHF CAD AUD NZD CNY INR SEK NOK DKK PLN CZK HUF BRL MXN ZAR SGD HKD KRW RUB TRY AED")

func isCurrency(text string) bool {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		return len([]rune(text)) <= len("US$") && !strings.ContainsFunc(text, unicode.IsDigit) && !strings.Contains(text, "$$")
	}
	_, err := currency.ParseISO(text)
	return err == nil
}

func isCommonCurrency(text string) bool {
	return slices.Contains(commonCurrencies, strings.ToUpper(text)) || isCurrency(text) && len([]rune(text)) == 1
}

// currencyOf returns the nearest column of currencies, unless the amounts say that they are all in one.
func (s Sample) currencyOf(column int) (int, bool) {
	c := s.Columns[column]
	if c.Unit != "" || convertedName.fits(c) || slices.ContainsFunc(strings.Fields(wordsOf(c.Name)), isCommonCurrency) {
		return None, false
	}
	candidates := slices.DeleteFunc(s.near(column, isText), func(place int) bool { return !s.holdsCurrencies(place) })
	if len(candidates) == 0 {
		return None, false
	}
	// Beside source_currency and target_currency, source_amount goes with the first.
	first, _, _ := strings.Cut(wordsOf(c.Name), " ")
	kin := slices.IndexFunc(candidates, func(place int) bool { return strings.HasPrefix(wordsOf(s.Columns[place].Name), first+" ") })
	beside := candidates[max(kin, 0)]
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
	if currencyName.fits(s.Columns[column]) {
		return 2*fitting >= len(groups) || len(groups) <= 12 && 2*len(groups) <= len(s.Rows) // or their names, such as Euro
	}
	return common && 10*fitting >= 9*len(groups)
}

// sides are the words for the two sides of an account, in pairs.
//
//nolint:misspell // not all of these are English
const sides = `d/c dr/cr db/cr dbit/crdt debit/credit debet/credit debet/kredit débit/crédit débito/crédito debito/credito
	s/h soll/haben belastung/gutschrift ausgabe/einnahme ausgang/eingang af/bij uit/in cargo/abono debe/haber gasto/ingreso
	dare/avere uscita/entrata dépense/recette saída/entrada obciążenie/uznanie расход/приход дебет/кредит 出金/入金 支出/収入 支出/收入 借/贷
	-/+ out/in outflow/inflow outgoing/incoming expense/income withdrawal/deposit sent/received`

// signOf returns the column that gives the sign of amounts which all lack one.
func (s Sample) signOf(column int) (int, bool) {
	if slices.ContainsFunc(s.Rows, func(row []table.Value) bool { return row[column].Float() < 0 }) {
		return None, false
	}
	for _, place := range s.near(column, isText) {
		groups := s.groups(place)
		if len(groups) == 0 || len(groups) > 2 {
			continue
		}
		if len(groups) == 2 && s.movesBalanceBy(column, place) || areSides(groups) && s.mayBeMoney(column, place) && !s.isBalance(column) {
			return place, true
		}
	}
	return None, false
}

// areSides reports whether the values are those of one pair of sides. The first rows may have only one of them.
func areSides(groups map[table.Value][]int) bool {
	for pair := range strings.FieldsSeq(sides) {
		fitting := 0
		for v := range groups {
			word := strings.ToLower(strings.TrimSuffix(v.String(), "."))
			if slices.Contains(strings.Split(pair, "/"), word) && (len(groups) == 2 || len(word) > 2) {
				fitting++
			}
		}
		if fitting == len(groups) {
			return true
		}
	}
	return false
}

// movesBalanceBy reports whether some column rises by the amount in the rows with one side, and falls by it in those with the other.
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
