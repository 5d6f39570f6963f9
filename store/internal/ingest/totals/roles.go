package totals

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// A role is what a cell says that its row is, other than a total. It is a sign, never proof.
type role uint8

const (
	noRole       role = iota
	statistic         // Min, East max, Count
	average           // Average, East mean
	result            // Gross profit, EBIT
	maybeBalance      // Balance, New Balance
	balance           // Opening balance, Saldo anterior
)

// The words that a statistic begins or ends with.
var statistics = func() map[string]role {
	roles := map[string]role{}
	for word := range setOf("median min max minimum maximum count anzahl médiane mediana") {
		roles[word] = statistic
	}
	for word := range setOf(`average averages avg mean
		durchschnitt mittelwert moyenne promedio média gemiddelde gemiddeld
		medel medelvärde gennemsnit keskiarvo średnia průměr ortalama среднее 平均 平均值 평균`) {
		roles[word] = average
	}
	return roles
}()

func (r role) isStatistic() bool { return r == statistic || r == average }

func (r role) isBalance() bool { return r == balance || r == maybeBalance }

// A result or a balance is named by one of its nouns and any of its other words, and by nothing else.
var (
	isResult = setOf(`profit loss earnings margin surplus deficit result ebit ebitda ebt
		gewinn verlust ergebnis rohertrag rohgewinn betriebsergebnis jahresüberschuss jahresfehlbetrag jahresergebnis
		überschuss deckungsbeitrag résultat bénéfice marge resultado beneficio utilidad margen lucro margem
		utile margine risultato winst resultaat brutowinst nettowinst resultat zysk прибыль
		利益 純利益 営業利益 経常利益 売上総利益 当期純利益 净利润 毛利 利润 营业利润`)
	isNet        = setOf("net gross operating")
	qualifiesNet = setOf(`income revenue sales assets cash flow other ordinary before after tax taxes interest
		for the year period and or vor nach steuern brut brute nette d exploitation bruto neto bruta neta líquido
		netto lordo operativo de del do l exercice ejercicio exercício чистая валовая`)

	isBalance = setOf(`balance bal saldo solde saldot kontostand остаток баланс сальдо
		zůstatek egyenleg bakiye 残高 余额 잔액`)
	namesBalance = setOf(`anfangssaldo endsaldo schlusssaldo eröffnungssaldo saldovortrag anfangsbestand endbestand
		tagessaldo übertrag beginsaldo eindsaldo startsaldo primosaldo ultimosaldo alkusaldo loppusaldo
		nyitóegyenleg záróegyenleg devir 繰越 前月繰越 次月繰越 前期繰越 繰越残高 期首残高 期末残高 期初余额 期末余额 上期余额 이월`)
	timesBalance = setOf(`opening closing beginning ending starting start end previous prior initial final
		forward fwd brought carried b c alter neuer nouveau nieuw anterior inicial atual actual dia ancien précédent
		iniziale finale precedente vorig ingående utgående inngående początkowe końcowe otwarcia zamknięcia
		počáteční konečný nyitó záró açılış kapanış входящий исходящий входящее исходящее начало конец`)
	qualifiesBalance = setOf(`new as at of on per the day month period statement account ledger available f d
		am vom zum au le du créditeur débiteur do de del al em total contabile disponível на периода`)
)

// roleOf returns the role that a cell gives its row.
func roleOf(cell []byte) role {
	if len(cell) < 3 || len(cell) > maxLabel {
		return noRole
	}
	// A balance may go on with its date, as in "Balance at Jan 31, 2026".
	if digit := bytes.IndexAny(cell, "0123456789"); digit > 0 {
		before := bytes.TrimSpace(cell[:digit])
		for _, start := range [][]byte{before, before[:max(0, bytes.LastIndexByte(before, ' '))]} {
			if r := roleOf(start); r == balance || r == maybeBalance && bytes.Count(cell, []byte(" ")) > 1 {
				return r
			}
		}
	}
	if len(cell) > 4 && 2*bytes.Count(cell, []byte(" "))+1 == len(cell) { // S A L D O
		cell = bytes.ReplaceAll(cell, []byte(" "), nil)
	}
	var room [2 * maxLabel]byte
	var words int
	var first, last role
	var resultNoun, net, balanceNoun, timed bool
	allResult, allBalance := true, true
	for word := range bytes.FieldsFuncSeq(cell, func(r rune) bool { return !unicode.IsLetter(r) }) {
		lower := room[:0]
		for _, r := range string(word) {
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		}
		words++
		last = statistics[string(lower)]
		if words == 1 {
			first = last
		}
		if allResult {
			noun, adjective := isResult[string(lower)], isNet[string(lower)]
			resultNoun, net = resultNoun || noun, net || adjective
			allResult = noun || adjective || qualifiesNet[string(lower)]
		}
		if allBalance {
			noun, both, when := isBalance[string(lower)], namesBalance[string(lower)], timesBalance[string(lower)]
			balanceNoun = balanceNoun || noun || both || string(lower) == "forward" && words > 1
			timed = timed || both || when
			allBalance = noun || both || when || qualifiesBalance[string(lower)]
		}
	}
	switch {
	case allBalance && balanceNoun && timed:
		return balance
	case allBalance && balanceNoun:
		return maybeBalance
	case allResult && (resultNoun || net && words > 1):
		return result
	}
	return max(first, last)
}
