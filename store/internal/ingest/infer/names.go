package infer

import "regexp"

// What the name of a column suggests. It is a sign of what the cells mean, and no proof.
var (
	dateName = regexp.MustCompile(`(?i:date|datum|fecha|buchungstag|valuta|échéance|vencimiento|` +
		`timestamp|дата|日付|日期)|` +
		`[a-z](At|On|Day|Time)$|(?i:[_ ](at|on)$|(^|[^\pL])(day|time|when|dt|dob|data|dia|tag|jour|month|week|period|` +
		`created|updated|modified|posted|paid|booked|due|start|started|end|ended|opened|closed|` +
		`shipped|ordered|delivered|` +
		`joined|hired|born|birthday|expires|expiry|deadline)$)`)

	birthName = regexp.MustCompile(`(?i)birth|geburt|geboren|geboorte|naissance|nacimiento|nascimento|nascita|` +
		`fødsel|födelse|urodzenia|рождения|doğum|(^|[^\pL])(born|d\.?o\.?b)($|[^\pL])`)

	// deadlineName is for dates that may well lie decades ahead.
	deadlineName = regexp.MustCompile(`(?i)matur|expir|retire|until|fällig|ablauf|échéance|vencim|scadenza|` +
		`(^|[^\pL])(due|end|ends|to)($|[^\pL])`)

	codeName = regexp.MustCompile(`[a-z](ID|Id|No|Ref|Version)$|#|(?i:` +
		`code|código|codigo|codice|nummer|number|numéro|número|` +
		`(^|[^\pL])(id|no|nr|num|ref|reference|key|sku|ean|upc|gtin|isbn|imei|iban|card|serial|tracking|phone|` +
		`version|account|acct|konto|compte|cuenta|release|section|clause|chapter|wbs|bin)\.?$)`)

	amountName = regexp.MustCompile(`(?i)amount|price|total|balance|revenue|sales|salary|` +
		`debit|credit|quantity|weight|hours|` +
		`betrag|preis|umsatz|saldo|montant|prix|importe|monto|precio|` +
		`(^|[^\pL])(cost|value|rate|fee|tax|qty|net|gross|sum)s?$`)
)

// namedLikeCode reports whether the column is named like an id or a code, and like nothing else.
func (r Request) namedLikeCode() bool {
	return codeName.MatchString(r.Column) && !dateName.MatchString(r.Column) && !amountName.MatchString(r.Column)
}
