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
	moneyName = named("net|gross|fee|fees|tax|vat|total|sum|value|sales|paid|debit|credit|wert|prix|valor|suma",
		"amount|amt|price|cost|revenue|balance|spend|salary|profit|betrag|preis|umsatz|saldo|bedrag|montant|import[eo]|precio|belopp|kwota|сумма|金額|金额")
	// otherName is for numbers that are no money, though they stand beside it.
	otherName = named("qty|units|items|count|n|pcs|kg|lbs|km|miles|minutes|seconds|litres|liters|hours|days|nights|seats|age|year|month|area|score|clicks|visits|orders|lat|lon|pct|%",
		"quantit|menge|anzahl|aantal|cantidad|weight|gewicht|population|percent|impression|duration|rating|volume|itude|distance|数量|количеств|ilość")
	rateName = named("rate|fx|xr|kurs|taux|koers|tasa|cambio", "exchange|wechselkurs")
	// convertedName is for an amount that is already in the books' own currency.
	convertedName = named("base|home|reporting|functional|converted|normalized|normalised", "hauswährung|dmbtr")
	currencyName  = named("cur|ccy|curr", "currenc|währung|waehrung|devise|moneda|valuta|waluta|munt|валюта|通貨|币")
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
	if slices.ContainsFunc(s.near(column, isNumber), func(other int) bool { return moneyName.fits(s.Columns[other]) }) {
		return !c.Whole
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
	return err == nil || slices.Contains(strings.Fields("zł kr kč ft fr lei"), strings.ToLower(strings.TrimSuffix(text, ".")))
}

func isCommonCurrency(text string) bool {
	return slices.Contains(commonCurrencies, strings.ToUpper(text)) || isCurrency(text) && len([]rune(text)) == 1
}

func namesItsCurrency(c table.Column) bool {
	return c.Unit != "" || convertedName.fits(c) || slices.ContainsFunc(strings.Fields(wordsOf(c.Name)), isCommonCurrency)
}

// IsUnconvertedMoney reports whether a column is named like an amount, and does not say in which currency.
func IsUnconvertedMoney(c table.Column) bool {
	return moneyName.fits(c) && !otherName.fits(c) && !IsRate(c) && !namesItsCurrency(c)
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

// sides are the words for the two sides of an account, in pairs, with money out first.
const sides = `d/c dr/cr db/cr dbit/crdt debit/credit debet/credit debet/kredit débit/crédit débito/crédito debito/credito
	s/h soll/haben belastung/gutschrift ausgabe/einnahme ausgang/eingang af/bij uit/in cargo/abono debe/haber gasto/ingreso
	dare/avere uscita/entrata dépense/recette saída/entrada obciążenie/uznanie расход/приход дебет/кредит 出金/入金 支出/収入 支出/收入 借/贷
	-/+ out/in outflow/inflow outgoing/incoming expense/income withdrawal/deposit sent/received`

// cardName is for a column in which debit and credit are kinds of card.
var cardName = named("card|karte|carte|tarjeta|funding|method|tender", "cardtype")

// signOf returns the column that gives the sign of amounts which lack one. A few may be negative, as reversals are.
func (s Sample) signOf(column int) (int, bool) {
	const mostKinds = 6
	isUnsigned := func(rows []int) bool {
		negative := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return s.Rows[row][column].Float() >= 0 })
		return isMost(len(rows)-len(negative), len(rows))
	}
	for _, place := range s.near(column, isText) {
		groups := s.groups(place)
		if len(groups) == 0 || len(groups) > mostKinds || slices.ContainsFunc(slices.Collect(maps.Values(groups)), func(rows []int) bool { return !isUnsigned(rows) }) {
			continue
		}
		byWords := areSides(groups) && !cardName.fits(s.Columns[place]) && s.mayBeMoney(column, place) && !s.isBalance(column)
		if byWords || len(groups) == 2 && s.movesBalanceBy(column, place) {
			return place, true
		}
	}
	return None, false
}

func sideWord(text string) string { return strings.ToLower(strings.TrimSuffix(text, ".")) }

// areSides reports whether the values include a pair of sides. The first rows may have only one of them. Single letters must be all that there is.
func areSides(groups map[table.Value][]int) bool {
	for pair := range strings.FieldsSeq(sides) {
		fitting, isShort := 0, len(pair) <= len("d/c")
		for v := range groups {
			if slices.Contains(strings.Split(pair, "/"), sideWord(v.String())) {
				fitting++
			}
		}
		if fitting == 2 && (len(groups) == 2 || !isShort) || fitting == 1 && len(groups) == 1 && !isShort {
			return true
		}
	}
	return false
}

// SideOut returns the one of some values that is a word for money going out, or else the first.
func SideOut(values []string) string {
	for pair := range strings.FieldsSeq(sides) {
		out, _, _ := strings.Cut(pair, "/")
		if at := slices.IndexFunc(values, func(v string) bool { return sideWord(v) == out }); at >= 0 {
			return values[at]
		}
	}
	return values[0]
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
