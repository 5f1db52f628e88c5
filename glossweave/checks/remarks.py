"""The model speaking for itself: a refusal, or a remark about its translation.

A source may say any of these things too, in any language. So a phrase counts only where the source has
no word for the same idea, and is an error only where we know the source language's words for it.
"""

import re
from collections.abc import Iterator
from functools import cache

from glossweave.checks.finding import Finding, found, quoted
from glossweave.checks.identify import detect_language, family
from glossweave.checks.length import expected_ratio
from glossweave.checks.negation import negation
from glossweave.checks.prose import Pair

# Stems in lower case, for each idea, in these languages.
_COVERED = {"en", "de", "fr", "es", "pt", "it", "nl", "pl", "cs", "ru", "uk", "zh", "ja", "ko"}
_TRANSLATING = (
    "translat|übersetz|tradu|vertaa?l|tłumacz|překl|přelož|перев(?:од|ест|ед|[её]л)|перекла[дс]|訳|译|譯|번역"
)
_NEAR_TRANSLATING = (
    "interpret|render|locali[sz]|languag|subtitl|version|english|sprach|dolmetsch|übertrag|langu|idioma"
    "|lingu|taal|język|jazyk|язык|мов[аиі]|語|语|文|언어|i18n|l10n|convert|transfer|switch|mov(?:e|ing)"
)
# How translators sign their notes.
_SIGNATURE = (
    r"\bn\.? ?d(?:el|o|a)?\.? ?t\b|\ba(?:nm)?\. ?d\. ?ü|\bprim\. prev|прим\.? ?пер|przyp\. tłum|\bvert\."
    r"|\btr(?:ans)?\.|\bt[/.]?[nl]\b|\bç\.n\b|역주|옮긴이"
)
_DECLINING = (
    r"declin|refus|ablehn|verweiger|rechaz|rehus|recus|rifiut|weiger|odmaw|odmít|отказ|откаж|відмов|断り|遠慮"
    r"|かね(?:ます|る)|お力に|恕|拒[绝絕]|莫能助|[无無]能[为為]力|거절|사양"
)
_SPEECH = r"^[—–-]|[\"“”„«»「『]"
_SORRY = (
    "sorry|apolog|unfortunately|afraid|regret|leid|entschuldig|bedaure|désolé|excuse|malheureusement"
    "|lo siento|lament|disculp|desculp|sinto muito|dispiace|spiacente|purtroppo|spijt|helaas|przepraszam"
    "|przykro|niestety|omlouvám|líto|bohužel|извин|прости|сожалени|вибач|на жаль|抱歉|对不起|對不起|申し訳"
    "|すみません|ごめん|残念|죄송|미안|pardon|navré|hélas|perd[oó]n|scus|verzeih|forgive|жаль|あいにく|生憎"
    "|恐れ入|恐縮|悪いけど|悪いが|遗憾|遺憾|不好意思|[对對]不住|유감"
)
_I_CANNOT = (
    r"i(?<!\wi)(?: can ?not| can['’]t| won['’]t| will not| must decline|(?: am|['’]m) (?:unable|not able)"
    r"| do(?: not|n['’]t) feel comfortable)|ich kann\b[^.!?]{0,60}\b(?:nicht|kein)"
    r"|kann ich\b[^.!?]{0,60}\b(?:nicht|kein)|je ne (?:peux|suis pas en mesure)|no puedo|não posso"
    r"|non posso|ik kan\b[^.!?]{0,60}\bniet|kan ik\b[^.!?]{0,60}\bniet|nie mogę|nemohu|nemůžu|не могу"
    r"|не можу|我[^，。]{0,6}(?:[无無]法|不能)|无法[^，。]{0,6}翻|無法[^，。]{0,6}翻|できません|できかね"
    r"|いたしかね|수 없"
)
_UNABLE = (
    r"can['’]?t|cannot|can not|could|unable|not able|won['’]t|will not|impossible|fail|refus|kann|könn"
    r"|konnt|unmöglich|peu[xt]|pouv|puis|pued|pod[eré]|poss|può|\bkan|kunn|mog|moż|nemo|nemů|nelze|мог|мож"
    r"|нельзя|[无無]法|不[能了可会會]|没法|無理|でき|ません|ない|없|못"
)
_THE_TASK = (
    r"\b(?:help|assist|comply)\w*(?: you)? with (?:that|this)|\b(?:that|this|your|the) (?:request|content"
    r"|text|passage)|\b(?:dabei|damit|hierbei)\b.{0,20}(?:helfen|behilflich)|anfrage|diese[nm]? (?:text"
    r"|inhalt)|cette demande|vous aider|ce (?:texte|contenu)|solicitud|ayudar(?:te|le)? con|este (?:texto"
    r"|conte)|ajudar com|pedido|richiesta|aiutar[tv]i|verzoek|prośb|žádost|запрос|запит|с этим|з цим"
    r"|[请請]求|[协協]助|[帮幫]助|リクエスト|手伝|依頼|요청|도와"
)
_HELPING = (
    "help|assist|request|text|content|hilf|helf|anfrage|inhalt|aid|demande|conten|ayud|solicit|ajud|pedido"
    "|aiut|richiest|hulp|verzoek|pom[oóaů]|помо|запрос|запит|[帮幫助请請]|手伝|依頼|リクエスト|요청"
    "|도[와움울]"
)
_AS_A_MACHINE = r"as an ai\b|as a (?:large )?language model|i(?: am|['’]m) an ai\b|als ki\b|en tant qu['’]ia"
_MACHINE = (
    r"\b(?:ki|ia|ии|ші|llm)\b|intelli|inteli|интел|інтел|model|modèle|модел|智能|知能|模型|モデル|지능|모델"
    r"|(?<![a-z])ai(?![a-z])"
)
# What makes talk of translating a remark about this one.
_ASIDE = (
    r"\b(?:here(?: is|['’]s| are)|note|please|hier ist|hinweis|anmerkung|voici|remarque|aquí|nota|ecco"
    r"|aqui)\b|\b(?:this|the|that) (?:segment|phrase|text|sentence|translation)|translat\w+ (?:as|to|of"
    r"|from|by)\b|let me know|\b(?:context\w?|segment\w?|literal|options?|need\w*|requires?)\b|контекст"
    r"|сегмент|вот |примечание|примітка|poznámka|以下|注[:：]|訳注|译注|(?:translation|übersetzung"
    r"|traduction|traducción|tradução|traduzione|перевод|翻訳|翻译|译文)\W{0,3}[:：]"
)
_SIGN_OFF = (
    r"let me know if you|i hope this helps|would you like me to|is there anything else|feel free to ask"
)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def _says(pattern: str, text: str) -> re.Match[str] | None:
    return _pattern(pattern).search(text)


def remarks(pair: Pair) -> Iterator[Finding]:
    source, target = pair.source.lower, pair.target.lower
    translating = _says(_TRANSLATING, target)
    if translating and (_says(_TRANSLATING, source) or _says(_SIGNATURE, source)):
        translating = None
    cannots = list(_pattern(_I_CANNOT).finditer(target))
    for cannot in cannots[:2] + cannots[2:][-2:]:  # a model declines at the start or at the end
        if (sure := _refuses(pair, cannot, bool(translating))) is not None:
            yield found("refusal", "It is a refusal, not a translation.", sure=sure)
            return
    if remark := (translating and _aside(pair, translating)) or _own_voice(pair):
        start = target.rfind(" ", 0, max(0, remark.start() - 12)) + 1
        shown = pair.target.text[max(start, remark.start() - 25) :]
        yield found(
            "remark", f"It holds a remark that the source lacks: {quoted(shown)}", sure=_readable(pair)
        )


def _around(match: re.Match[str]) -> str:
    reach = 50 if match[0].isascii() else 35
    return match.string[max(0, match.start() - reach) : match.end() + reach]


def _aside(pair: Pair, translating: re.Match[str]) -> re.Match[str] | None:
    stray = translating[0] == "translat" and pair.expectation.target.base != "en"
    prompted = not stray and _says(_NEAR_TRANSLATING, pair.source.lower)
    return translating if not prompted and _says(_ASIDE, _around(translating)) else None


def _refuses(pair: Pair, cannot: re.Match[str], translating: bool) -> bool | None:
    """Whether this "I cannot" is surely the model's own, or only perhaps. None if it is the author's."""
    source, near = pair.source.lower, _around(cannot)
    sorry, task = _says(_SORRY, near), _says(_THE_TASK, near)
    if (sorry or task or _says(_TRANSLATING, near)) and _is_stray_english(pair, cannot[0]):
        return True
    unable = _says(_UNABLE, source)
    if translating and _says(_TRANSLATING, near) and not (unable and _says(_NEAR_TRANSLATING, source)):
        return _readable(pair)
    if _says(_SORRY, source) or _says(_DECLINING, source) or _is_in_the_story(pair):
        return None
    no = negation(pair.expectation.source)
    if task and not sorry and no and no.search(source):  # "there is nothing to be done about it"
        return None
    if task and (not unable or (sorry and not _says(_HELPING, source))):
        return _readable(pair) and bool(sorry or not _says(_HELPING, source))
    return True if sorry and not unable and _length_is_off(pair) else None


def _is_in_the_story(pair: Pair) -> bool:
    """Whether it has the shape of its source: speech for speech, or sentence for sentence."""
    source, target = pair.source, pair.target
    spoken = _says(_SPEECH, source.text) and _says(_SPEECH, target.text)
    return bool(spoken) or (len(source.sentences) == len(target.sentences) > 3 and not _length_is_off(pair))


def _own_voice(pair: Pair) -> re.Match[str] | None:
    source, target = pair.source.lower, pair.target.lower
    if (machine := _says(_AS_A_MACHINE, target)) and not _says(_MACHINE, source):
        return machine
    if (sign_off := _says(_SIGN_OFF, target)) and sign_off[0] not in source:
        added = len(pair.target.sentences) > len(pair.source.sentences)
        if pair.expectation.target.base != "en" or (added and target.find(". ", sign_off.end()) < 0):
            return sign_off
    return None


def _is_stray_english(pair: Pair, phrase: str) -> bool:
    english = phrase.startswith(("i ", "i'", "i’"))
    return english and pair.expectation.target.base != "en" and phrase not in pair.source.lower


def _length_is_off(pair: Pair) -> bool:
    return not 0.6 < pair.target.size / (pair.source.size * expected_ratio(pair.expectation) or 1) < 1.8


def _readable(pair: Pair) -> bool:
    """Whether we can tell that the source does not say it."""
    source = pair.expectation.source or detect_language([pair.source.text])
    return not source or family(source.base) in _COVERED or _length_is_off(pair)
