package date

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// months are in English, German, French, Spanish, Italian, Portuguese, Dutch, the
// Scandinavian languages, Polish, Russian and Turkish, with their usual short forms.
//
//nolint:misspell // these are not English
var months = [...]string{
	"jan january januar jänner jän janvier janv enero ene gennaio gen janeiro januari " +
		"stycznia styczeń sty января январь янв ocak oca",
	"feb february februar février févr fév fevrier fevr febrero febbraio fevereiro fev februari " +
		"lutego luty lut февраля февраль фев февр şubat şub",
	"mar march märz mär mrz maerz mars marzo março maart mrt marts marca marzec марта март мар mart",
	"apr april avril avr abril abr aprile kwietnia kwiecień kwi апреля апрель апр nisan nis",
	"may mai mayo maggio mag maio mei maj maja мая май mayıs",
	"jun june juni juin junio giugno giu junho czerwca czerwiec cze июня июнь июн haziran haz",
	"jul july juli juillet juil julio luglio lug julho lipca lipiec lip июля июль июл temmuz tem",
	"aug august août aout agosto ago augustus augusti sierpnia sierpień sie августа август авг ağustos ağu",
	"sep sept september septembre septiembre settembre set setembro " +
		"września wrzesień wrz сентября сентябрь сен сент eylül eyl",
	"oct october oktober okt octobre octubre ottobre ott outubro out " +
		"października październik paź октября октябрь окт ekim eki",
	"nov november novembre noviembre novembro listopada listopad lis ноября ноябрь ноя нояб kasım kas",
	"dec december dezember dez décembre déc decembre diciembre dic dicembre dezembro desember des " +
		"grudnia grudzień gru декабря декабрь дек aralık ara",
}

// fillers are the words of a date that add nothing to its numbers.
const fillers = `st nd rd th er of de del at um à г 年 月 日 년 월 일
	mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday
	mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag
	lundi mardi mercredi jeudi vendredi samedi dimanche
	lunes martes miércoles jueves viernes sábado domingo`

var words = func() map[string]int {
	all := map[string]int{}
	for month, names := range append([]string{fillers}, months[:]...) {
		for name := range strings.FieldsSeq(names) {
			all[name] = month
		}
	}
	return all
}()

// lookUp returns the month that a word names, in any case, or 0 for a filler.
func lookUp(word []byte) (month int, known bool) {
	const longest = len("сентября")
	if len(word) < 2 || len(word) > longest {
		return 0, false
	}
	lower := make([]byte, 0, 2*longest)
	for _, r := range string(word) {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	month, known = words[string(lower)]
	return month, known
}
