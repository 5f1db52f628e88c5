"""The plan for a string, as the graph and `translate` take it."""

from dataclasses import dataclass

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import canonical_format, get_format
from glossweave.history.orders import Orders
from glossweave.history.plan import Brought, Plan, has_recipe, plan, source_language, used_entries
from glossweave.history.stored import StoredRuns
from glossweave.history.versions import Original
from glossweave.run.rows import parse_options, parse_source
from glossweave.setup import Setup
from glossweave.store.archive import Archive, SavedRun
from glossweave.store.records import Listing, Source
from glossweave.terms.glossary import load_glossary
from glossweave.text.languages import language, optional_language


@dataclass(frozen=True)
class Text:
    """A string to translate."""

    text: str
    to: str
    source: str | None = None
    format: str | None = None
    glossary: object = None
    name: str | None = None  # makes it a living document

    def as_source(self) -> Source:
        if not isinstance(self.text, str) or not isinstance(self.to, str):
            raise InputError("the input needs `text` and `target_language`, both strings")
        format = canonical_format(self.format or "text")
        if get_format(format).binary:
            raise InputError(f"{format} is not text: translate it as a file")
        try:
            data = self.text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"the text holds half a surrogate pair at offset {error.start}") from None
        return Source(
            name=f"text:{self.name}" if self.name else f"text#{digest(data, format)}",
            format=format,
            data=data,
        )


def plan_string(
    text: Text, setup: Setup, archive: Archive | None, *, retranslate: bool
) -> tuple[Plan, list[SavedRun]]:
    """Plan a run on a string. Also returns the earlier runs that it replaces once it is finished.

    Without a name it builds only on a run that was asked for the same, quality aside. With one, it builds
    on the last text of that name that the same models translated in the same style.
    """
    setup = setup.changed(encoding="utf-8")
    source, settings = text.as_source(), setup.settings
    options = parse_options(settings, optional_language(text.source), language(text.to))
    original = Original(source, parse_source(source, options, settings), options)
    listings = archive.listings(options.target.tag, source.name) if archive else []
    earlier = [
        (one, run) for one in listings if archive and (run := archive.run(one.run)) and not run.record.private
    ]
    if earlier and not text.name:
        earlier = _asked_the_same(earlier, text, original, setup)
    alike = [(listing, run) for listing, run in earlier if _has_same_translator(run, setup)]
    if archive and alike and not (retranslate and alike[0][1].record.finished):
        StoredRuns(archive).attach(original, alike[0][0])
    made = plan([original], setup, Brought(text.glossary), Orders(retranslate=retranslate))
    made.record.for_text = True
    return made, [run for _, run in earlier]


def _asked_the_same(
    earlier: list[tuple[Listing, SavedRun]], text: Text, original: Original, setup: Setup
) -> list[tuple[Listing, SavedRun]]:
    stated, target = original.options.source, original.options.target
    source = source_language([original]) if text.glossary else stated
    glossary = used_entries(load_glossary(text.glossary, source, target, []), [original], source)
    return [
        (listing, run)
        for listing, run in earlier
        if has_recipe(run.record, setup.settings.recipe(), setup.identity, but=["quality"])
        and run.record.stated_source == (stated.tag if stated else None)
        and run.start.glossary in (None, glossary)
    ]


def _has_same_translator(run: SavedRun, setup: Setup) -> bool:
    recipe = setup.settings.recipe()
    return has_recipe(
        run.record,
        {name: recipe[name] for name in ("model", "style", "temperature", "extra_body")},
        setup.identity,
    )
