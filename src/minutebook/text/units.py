"""Units, currencies, months and weekdays, as Unicode's CLDR names them in each language."""

import re
from functools import cache
from itertools import product
from typing import Literal

from babel import Locale, localedata
from babel.numbers import get_currency_name, get_currency_symbol
from babel.units import format_unit

from minutebook.text.numbers import with_digits
from minutebook.text.words import base_language, words

_UNITS = (
    *(f"duration-{each}" for each in ("millisecond", "second", "minute", "hour", "day", "week")),
    *("duration-month", "duration-year", "length-kilometer", "length-meter", "length-mile"),
    *("length-centimeter", "length-millimeter", "mass-kilogram", "mass-gram", "volume-liter"),
    *("digital-kilobyte", "digital-megabyte", "digital-gigabyte", "digital-terabyte"),
)
_LENGTHS: tuple[Literal["long", "short"], ...] = ("long", "short")
SIGNS = {"€": "EUR", "£": "GBP", "$": "USD"}
_CURRENCIES = (*SIGNS.values(), "CHF", "CZK", "INR", "JPY", "PLN")
_AFTER_A_FIGURE = re.compile(r"\d[ \u00a0-]?([^\W\d]+)")


def measures(text: str, language: str) -> set[str]:
    """Returns the units that follow the text's figures."""
    names = _unit_names(base_language(language))
    after = _AFTER_A_FIGURE.findall(with_digits(text, language).lower())
    return {names[word] for word in after if word in names}


def without_measures(text: str, language: str) -> str:
    """Returns the text without the units that follow its figures, as "GB" looks like a name."""
    names = _unit_names(base_language(language))
    return _AFTER_A_FIGURE.sub(
        lambda found: found[0][0] if found[1].lower() in names else found[0], text
    )


def units(text: str, language: str) -> set[str]:
    """Returns every unit that the text names or has a sign for, with a figure or without."""
    names = _unit_names(base_language(language))
    found = {names[word] for word in re.findall(r"[^\W\d]+", text.lower()) if word in names}
    return found | {names[_currency(SIGNS[sign], language)[0]] for sign in SIGNS if sign in text}


def calendar_words(text: str, language: str) -> set[str]:
    """Returns the months and weekdays that the text names, each in one spelling."""
    names = _calendar_names(base_language(language))
    return {names[word] for word in words(text) if word in names}


def _locale(language: str) -> Locale:
    language = base_language(language)
    return Locale(language if localedata.exists(language) else "en")


def _currency(code: str, language: str) -> list[str]:
    """Returns its name's forms without the country, which is the word that others lack."""
    locale = _locale(language)
    sibling = {"GBP": "EGP", "USD": "CAD", "CHF": "XPF", "CZK": "SEK", "INR": "NPR"}.get(code)
    forms = []
    for count in (1, 2, 5):
        own = re.findall(r"[^\W\d]+", get_currency_name(code, count, locale).lower())
        other = get_currency_name(sibling, count, locale).lower() if sibling else ""
        forms += [word for word in own if word in re.split(r"\W", other)] or own[-1:]
    return forms


@cache
def _unit_names(language: str) -> dict[str, str]:
    names: dict[str, str] = {}
    locales = [_locale(language), *([Locale("en", "GB")] if language == "en" else [])]
    for code in _CURRENCIES:
        forms = _currency(code, language)
        symbol = get_currency_symbol(code, _locale(language))
        names |= dict.fromkeys([code.lower(), symbol.lower(), *forms], forms[0])
    for unit in _UNITS:
        for locale, length, count in product(locales, _LENGTHS, (1, 2, 5)):
            written = format_unit(count, unit, length, locale=locale)
            names |= dict.fromkeys(re.findall(r"[^\W\d]{2,}", written.lower())[-1:], unit)
    return names


@cache
def _calendar_names(language: str) -> dict[str, str]:
    locale = _locale(language)
    return {
        name.lower(): table["stand-alone"]["wide"][number].lower()
        for table in (locale.months, locale.days)
        for context in ("format", "stand-alone")
        for number, name in table[context]["wide"].items()
    }
