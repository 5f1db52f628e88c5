"""Tagged text in, drafts out."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from glossweave.errors import InputError
from glossweave.models.engines import Draft, Translator
from glossweave.models.local import forcing
from glossweave.models.local.cutting import Layout, Phrase, by_clause, lay_out
from glossweave.models.local.drafting import Drafter, joined, phrases_in
from glossweave.models.local.tags import filled
from glossweave.models.local.targets import TARGETS
from glossweave.settings import Settings
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.text.languages import Language, language

_EXTRA = ("ctranslate2", "huggingface_hub", "safetensors", "sentencepiece")
_WAYS_FORWARD = "set OPENAI_API_KEY, or point --base-url and --model at a local chat server"


def require_pair(source: Language | None, target: Language) -> None:
    foreign = source is not None and source.base != "en"
    if foreign or target.base not in TARGETS:
        *others, last = (known.name for known in TARGETS.values())
        asked = f"from {source.name}" if source and foreign else f"into {target.name}"
        raise InputError(
            f"the local model translates only English into {', '.join(others)} or {last}, "
            f"not {asked}: {_WAYS_FORWARD}"
        )
    _require_extra()


def _require_extra() -> None:
    if not all(map(find_spec, _EXTRA)):
        raise InputError(
            "the local model is not installed: in your clone of glossweave, "
            f"run `uv sync --extra local` or `pip install '.[local]'`; or {_WAYS_FORWARD}"
        )


class LocalEngine:
    def __init__(self, folder: Path | None = None) -> None:
        """Loads the model. Without a `folder` it is downloaded, once."""
        _require_extra()
        from glossweave.models.local.files import converted_model
        from glossweave.models.local.model import Model

        self.model = Model(converted_model(folder))

    def translate(
        self, texts: Sequence[str], target: Language, terms: Sequence[Term] = (), attempt: int = 0
    ) -> list[Draft]:
        """Blocking and thread-safe. Attempt 1 searches wider; later ones go by clause."""
        require_pair(None, target)
        drafter = Drafter(self.model, target, thorough=attempt > 0, kept=[term.target for term in terms])
        laid_out = [lay_out(text) for text in texts]
        layouts = [layout for layout, _ in laid_out]
        for _ in range(2 * (attempt - 1)):
            layouts = [_in_clauses(layout) for layout in layouts]
        drafts = drafter.draft(phrases_in(layouts))
        if terms:
            _obey(TermRecord(terms, language("en"), target), drafts, drafter)
        whole = (joined(layout, drafts) for layout in layouts)
        return [
            draft._replace(text=TARGETS[target.base].punctuate(filled(draft.text, signs), text))
            for text, (_, signs), draft in zip(texts, laid_out, whole, strict=True)
        ]


_loaded = cache(LocalEngine)


class LocalTranslator(Translator):
    """The local model as a run's engine. A process loads it once."""

    tries = 3
    notice = "using the built-in local model: draft quality"

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name, settings)
        self._engine = _loaded(settings.local_model_dir)

    @classmethod
    def require(cls, source: Language | None, target: Language) -> None:
        require_pair(source, target)

    def translate(
        self, texts: Sequence[str], target: Language, terms: Sequence[Term], attempt: int
    ) -> list[Draft]:
        return self._engine.translate(texts, target, terms, min(attempt, self.tries - 1))


def _in_clauses(layout: Layout) -> Layout:
    return [clause for part in layout for clause in (isinstance(part, Phrase) and by_clause(part)) or [part]]


def _obey(record: TermRecord, drafts: dict[Phrase, Draft], drafter: Drafter) -> None:
    """Drafts again what lacks a term: first with a hint, then with a placeholder that cannot be lost."""

    def lacking(phrase: Phrase, draft: Draft) -> set[Term]:
        return forcing.lacking(record, phrase.text, draft.text)

    due = {phrase: terms for phrase, draft in drafts.items() if (terms := lacking(phrase, draft))}
    hints = {
        phrase: phrase._replace(text=forcing.hinted(record, phrase.text, terms))
        for phrase, terms in due.items()
        if all(term.source != term.target for term in terms)
    }
    answers = drafter.draft(list(hints.values()))
    for phrase, hint in hints.items():
        if not answers[hint].doubt and not lacking(phrase, answers[hint]):
            drafts[phrase] = answers[hint]
            del due[phrase]

    while due:
        masks = {phrase: forcing.forced(record, phrase.text, terms) for phrase, terms in due.items()}
        answers = drafter.draft([phrase._replace(text=text) for phrase, (text, _) in masks.items()])
        for phrase, (text, renderings) in masks.items():
            answer = answers[phrase._replace(text=text)]
            drafts[phrase] = answer._replace(text=filled(answer.text, renderings))
        # Forcing one term can cost another.
        due = {
            phrase: terms | lost
            for phrase, terms in due.items()
            if (lost := lacking(phrase, drafts[phrase]) - terms)
        }
