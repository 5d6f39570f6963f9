package number

import (
	"slices"
	"strings"
)

// Percent is the unit of 12.5%, whose value is 0.125.
const Percent = "%"

const maxUnit = len("руб.")

// units leaves out the currency codes that are more often words, such as ALL and TOP.
var units = func() map[string]string {
	all := map[string]string{"％": Percent}
	for unit := range strings.FieldsSeq(`% $ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₪ ₫ ₴ ₦ ₱ ฿ ₡ ₲ ₵ ₸ ₾ ₼ ₭ ₮ ৳ ₨ ₿ 円 元 원
		US$ CA$ C$ AU$ A$ NZ$ HK$ S$ NT$ MX$ R$ CN¥ JP¥ E£
		kr kr. Kr Kr. zł Kč Ft lei лв лв. руб руб. грн Fr. SFr. Rs Rs. Rp Rp. RM TL KSh S/ R р.
		Euro euro Euros euros eur usd gbp chf
		USD EUR GBP JPY CHF CAD AUD NZD CNY RMB HKD SGD TWD KRW INR PKR BDT LKR NPR IDR MYR THB VND PHP
		SEK NOK DKK ISK PLN CZK HUF RON BGN RSD UAH RUB KZT TRY ILS AED SAR QAR KWD BHD OMR JOD EGP MAD TND DZD
		ZAR NGN KES GHS UGX TZS ETB RWF ZMW XOF XAF BRL MXN ARS CLP COP PEN UYU CRC DOP GTQ BTC
		AZN BAM BND BWP BYN FJD HNL HRK IQD IRR JMD KHR LBP MDL MKD MMK MNT MUR MZN PYG TTD UZS VES XCD XPF`) {
		all[unit] = unit
	}
	return all
}()

// IsUnit reports whether text is a currency or a percent sign.
func IsUnit(text []byte) bool { return units[string(text)] != "" }

// synonyms are the spellings of one currency, with a space on both sides of each.
var synonyms = []string{
	" $ US$ USD usd ", " € EUR eur Euro euro Euros euros ", " £ GBP gbp ", " ₽ руб руб. р. RUB ", " ₹ Rs Rs. INR ",
	" ¥ ￥ 円 JPY ", " kr kr. Kr Kr. ", " zł PLN ", " R$ BRL ", " Fr. SFr. CHF chf ",
}

// SameUnit reports whether two units can be spellings of one.
func SameUnit(a, b string) bool {
	return a == b || slices.ContainsFunc(synonyms, func(spellings string) bool {
		return strings.Contains(spellings, " "+a+" ") && strings.Contains(spellings, " "+b+" ")
	})
}
