"""The plural rules of libraries that number their forms and follow neither CLDR nor today's gettext."""

from functools import cache

from glossweave.formats.locales.plurals import Case, numbered_slots
from glossweave.text.languages import Language

I18NEXT_FROM_ZERO = ("jv", "or")  # their two forms are key_0 and key_1, not key and key_plural

_ENDS_IN_1 = "n%10==1 && n%100!=11"
_ENDS_IN_2_TO_4 = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"

# Each maps a formula in gettext's syntax to the languages that use it.
_SHARED = {
    f"{_ENDS_IN_1} ? 0 : {_ENDS_IN_2_TO_4} ? 1 : 2": "be bs hr ru sr uk",
    f"n==1 ? 0 : {_ENDS_IN_2_TO_4} ? 1 : 2": "pl",
    "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2": "cs sk",
    "n<3 ? n : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5": "ar",
    "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3": "gd",
    f"{_ENDS_IN_1} ? 0 : 1": "is",
    f"{_ENDS_IN_1} ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2": "lt",
    f"{_ENDS_IN_1} ? 0 : n!=0 ? 1 : 2": "lv",
    "n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2": "ro",
}
_I18NEXT = {
    "n>1": "ach ak am arn br fil fr ln mfe mg mi oc pt tg ti tr uz wa",
    "n!=1": """af an ast az bg bn ca da de el en eo es et eu fi fo fur fy gl gu ha hi hu hy ia it kk kn ku
        lb mai ml mn mr nap nb ne nl nn no nso or pa pap pms ps pt-PT rm sco se si so sq sv sw ta te tk ur
        yo""",
    "0": "ay bo cgg fa ht id ja jbo ka km ko ky lo ms sah su th tt ug vi wo zh",
    f"{_ENDS_IN_1} ? 0 : {_ENDS_IN_2_TO_4} ? 1 : 2": "dz",
    f"n==1 ? 0 : {_ENDS_IN_2_TO_4} ? 1 : 2": "csb",
    f"{_ENDS_IN_1} ? 0 : 1": "mk",
    "n==1 ? 0 : n==2 ? 1 : n!=8 && n!=11 ? 2 : 3": "cy",
    "n==1 ? 0 : n==2 ? 1 : n<7 ? 2 : n<11 ? 3 : 4": "ga",
    "n==1 ? 0 : n==2 ? 1 : n>10 && n%10==0 ? 2 : 3": "he",
    "n!=0": "jv",
    "n==1 ? 0 : n==2 ? 1 : n==3 ? 2 : 3": "kw",
    "n==1 ? 0 : n==0 || (n%100>1 && n%100<11) ? 1 : n%100>10 && n%100<20 ? 2 : 3": "mt",
    "n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0": "sl",
}
_QT = {
    "n>1": "br fil fr hy pt ti wa",
    "n!=1": """aa ab af am as az ba bg bn ca co da de el en eo es et eu fi fo fur fy gl gu ha he hi ia ie it
        ka kk kl km kn ks ku kw ky la lb ln lo mg ml mn mr nb ne nl nn no nso oc or pa ps pt-PT qu rm rn
        rw sd si sn so sq ss st sv sw ta te tg tk tn to ts ug ur uz vo wo xh yi zu""",
    "n==1 ? 0 : n==2 ? 1 : 2": "dv ga gv iu mi sa se",
    "n==0 ? 0 : n==1 ? 1 : n<=5 ? 2 : n==6 ? 3 : 4": "cy",
    "n%10==1 ? 0 : n%10==2 ? 1 : 2": "mk",
    "n==1 ? 0 : n==0 || (n%100>0 && n%100<11) ? 1 : n%100>10 && n%100<20 ? 2 : 3": "mt",
    "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3": "sl",
}


@cache
def i18next_slots(language: Language) -> tuple[Case, ...]:
    """The forms that i18next reads before version 21. A project must add its own rule for other languages."""
    return numbered_slots(language, _formula(language, _I18NEXT) or "n!=1")


@cache
def qt_slots(language: Language) -> tuple[Case, ...]:
    """Qt reads only the first form of a language that it has no rule for."""
    return numbered_slots(language, _formula(language, _QT) or "0")


def _formula(language: Language, table: dict[str, str]) -> str | None:
    formulas = {tag: formula for formula, tags in [*_SHARED.items(), *table.items()] for tag in tags.split()}
    return formulas.get(language.tag) or formulas.get(language.base)
