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
from glossweave.checks.prose import Pair

# Stems in lower case, for each idea, in these languages.
_COVERED = {"en", "de", "fr", "es", "pt", "it", "nl", "pl", "cs", "ru", "uk", "zh", "ja", "ko"}
_TRANSLATING = (
    "translat übersetz tradu vertal vertaal tłumacz překl přelož перевод перевест перевед перевё перевел"
    " переклад переклас 訳 译 譯 번역"
)
_NEAR_TRANSLATING = (
    "interpret|render|locali[sz]|languag|subtitl|version|english|sprach|dolmetsch|übertrag|langu|idioma|lingu|taal"
    "|język|jazyk|язык|мов[аиі]|語|语|文|언어|i18n|l10n|convert|transl"
)
_SORRY = (
    "sorry|apolog|unfortunately|afraid|regret|leid|entschuldig|bedaure|désolé|excuse|malheureusement|lo siento"
    "|lament|disculp|desculp|sinto muito|dispiace|spiacente|purtroppo|spijt|helaas|przepraszam|przykro|niestety"
    "|omlouvám|líto|bohužel|извин|прости|сожалени|вибач|на жаль|抱歉|对不起|對不起|申し訳|すみません|ごめん|残念|죄송|미안"
)
_I_CANNOT = (
    r"\bi(?: can ?not| can['’]t| won['’]t| will not| must decline|(?: am|['’]m) (?:unable|not able)"
    r"| do(?: not|n['’]t) feel comfortable)|(?:ich kann|kann ich)\b[^.!?]{0,60}\b(?:nicht|kein)"
    r"|je ne (?:peux|suis pas en mesure)|no puedo|não posso|non posso|(?:ik kan|kan ik)\b[^.!?]{0,60}\bniet"
    r"|nie mogę|nemohu|nemůžu|не могу|не можу|[无無]法|不能|できません|できかね|いたしかね|수 없"
)
_UNABLE = (
    r"can['’]?t|cannot|can not|could|unable|not able|won['’]t|will not|impossible|fail|refus|kann|könn|konnt|unmöglich"
    r"|peu[xt]|pouv|puis|pued|pod[eré]|poss|può|\bkan|kunn|mog|moż|nemo|nemů|nelze|мог|мож|нельзя|[无無]法|不[能了可会會]"
    r"|没法|でき|ません|ない|없|못"
)
_THE_TASK = (
    r"\b(?:help|assist|comply)\w*(?: you)? with (?:that|this)|\b(?:that|this|your|the) (?:request|content|text|passage)"
    r"|\b(?:dabei|damit|hierbei)\b.{0,20}(?:helfen|behilflich)|anfrage|diese[nm]? (?:text|inhalt)|cette demande"
    r"|vous aider|ce (?:texte|contenu)|solicitud|ayudar(?:te|le)? con|este (?:texto|conte)|ajudar com|pedido|richiesta"
    r"|aiutar[tv]i|verzoek|prośb|žádost|запрос|запит|с этим|з цим|[请請]求|[协協]助|[帮幫]助|リクエスト|手伝|依頼|요청|도와"
)
_AS_A_MACHINE = (
    r"\bas an ai\b|\bas a (?:large )?language model|\bi(?: am|['’]m) an ai\b|\bals ki\b|en tant qu['’]ia"
)
_MACHINE = r"\b(?:ai|ki|ia|ии|ші|llm)\b|intelli|inteli|интел|інтел|model|modèle|модел|ai|智能|知能|模型|モデル|지능|모델"
# What makes talk of translating a remark about this one.
_ASIDE = (
    r"\b(?:here(?: is|['’]s| are)|note|please|hier ist|hinweis|anmerkung|voici|remarque|aquí|nota|ecco|aqui)\b"
    r"|\b(?:this|the|that) (?:segment|phrase|text|sentence|translation)|translat\w+ (?:as|to|of|from|by)\b|let me know"
    r"|\b(?:context|literal|options?|need\w*|requires?)\b|вот |примечание|примітка|poznámka|以下|注[:：]|訳注|译注"
    r"|^\W*(?:\w+ )?(?:translation|übersetzung|traduction|traducción|перевод|翻訳|翻译|译文) ?[:：]"
)
_SIGN_OFF = (
    r"let me know if you|i hope this helps|would you like me to|is there anything else|feel free to ask"
)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def _says(pattern: str, text: str) -> re.Match[str] | None:
    return _pattern(pattern).search(text)


def _speaks_of_translating(text: str) -> bool:
    return any(stem in text for stem in _TRANSLATING.split())


def remarks(pair: Pair) -> Iterator[Finding]:
    source, target = pair.source.lower, pair.target.lower
    translating = _speaks_of_translating(target) and not (
        _speaks_of_translating(source) or _says(_NEAR_TRANSLATING, source)
    )
    cannot = _says(_I_CANNOT, target)
    if cannot and (translating or (_says(_THE_TASK, target) and not _source_declines(pair))):
        yield found("refusal", "It is a refusal, not a translation.", sure=_is_the_models(pair))
    elif (
        cannot
        and _says(_SORRY, target)
        and _is_foreign_english(pair, cannot[0])
        and not _source_declines(pair)
    ):
        yield found("refusal", "It is a refusal, not a translation.")
    elif aside := (translating and _says(_ASIDE, target)) or _own_voice(pair):
        start = max(target.rfind(". ", 0, aside.start()) + 2, aside.start() - 20, 0) if aside.start() else 0
        message = f"It holds a remark that the source lacks: {quoted(pair.target.text[start:])}"
        yield found("remark", message, sure=_is_the_models(pair))


def _own_voice(pair: Pair) -> re.Match[str] | None:
    source, target = pair.source.lower, pair.target.lower
    if (machine := _says(_AS_A_MACHINE, target)) and not _says(_MACHINE, source):
        return machine
    sign_off = _says(_SIGN_OFF, target)
    added = sign_off and len(pair.target.sentences) > len(pair.source.sentences)
    return sign_off if sign_off and added and _is_foreign_english(pair, sign_off[0]) else None


def _is_foreign_english(pair: Pair, phrase: str) -> bool:
    english = phrase.startswith("i ") or phrase.startswith(("i'", "i’")) or bool(_says(_SIGN_OFF, phrase))
    return english and pair.expectation.target.base != "en" and phrase not in pair.source.lower


def _source_declines(pair: Pair) -> bool:
    """Whether the source could itself be saying that something cannot be done."""
    return bool(_says(_UNABLE, pair.source.lower) or _says(_SORRY, pair.source.lower))


def _is_the_models(pair: Pair) -> bool:
    """Whether we can tell that the source does not say it."""
    source = pair.expectation.source or detect_language([pair.source.text])
    share = pair.target.size / (pair.source.size * expected_ratio(pair.expectation) or 1)
    return bool(source and family(source.base) in _COVERED) or not 0.6 < share < 1.6
