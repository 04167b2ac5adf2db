// @ts-check

/** The page's language has put its texts here. @type {Record<string, string | Record<string, string>> | null} */
const translations = Reflect.get(globalThis, "translations");

export const language = document.documentElement.lang;

/** Dates in English have the day first, as the server writes them. */
export const locale = language === "en" ? "en-GB" : language;

/**
 * Says an English text in the page's language. Each %s or %d takes the next value, and the first chooses among plural forms.
 * @param {string} english
 * @param {(string | number)[]} values
 */
export function say(english, ...values) {
  const own = translations?.[english] ?? english;
  const text = typeof own === "string" ? own : (own[new Intl.PluralRules(language).select(Number(values[0]))] ?? own.other);
  return text.replace(/%[sd]/g, () => values.shift()?.toLocaleString(locale) ?? "");
}
