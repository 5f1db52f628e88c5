"""One language's job, from the surveys of its files."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glossweave.checks import check_form
from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.job.creation import Memory, changed_entries, new_job, stored_memory
from glossweave.job.inheritance import usable
from glossweave.job.rows import language_of, naming
from glossweave.memory.tmx import read_tmx
from glossweave.project.config import Project
from glossweave.project.files import read_bytes
from glossweave.project.lock import Lock
from glossweave.project.moves import follow_moves
from glossweave.project.survey import Orders, Survey
from glossweave.store.database import Store
from glossweave.store.records import HUMAN_REVISED, JobRecord, NewJob, Source, Work
from glossweave.terms.glossary import read_glossary
from glossweave.terms.term import Term
from glossweave.text import markup
from glossweave.text.languages import Language

_SHAPE_THE_PREPASS = ("model", "prepass_model", "prepass", "prepass_terms", "style")


@dataclass(frozen=True)
class Plan:
    language: Language
    surveys: list[Survey]
    job: NewJob
    memory_name: str
    notes: list[str]

    @property
    def source(self) -> Language | None:
        return source_of(self.surveys)

    @property
    def needs_drafts(self) -> bool:
        pairs = zip(self.surveys, self.job.sources, strict=True)
        return any(source.reused < len(survey.document.segments) for survey, source in pairs)


def path_for(setting: str | None, language: Language) -> Path | None:
    return Path(setting.replace("{lang}", language.tag)) if setting else None


def source_of(surveys: Sequence[Survey]) -> Language | None:
    return surveys[0].options.source or language_of([survey.document for survey in surveys])


def load_glossary(project: Project, surveys: Sequence[Survey]) -> list[Term]:
    target = surveys[0].options.target
    path = path_for(project.glossary, target)
    return read_glossary(path, source_of(surveys), target) if path else []


def make_plan(
    surveys: list[Survey], project: Project, lock: Lock, store: Store | None, orders: Orders
) -> Plan:
    source, target = surveys[0].options.source, surveys[0].options.target
    glossary = load_glossary(project, surveys)
    examples = []
    if tmx := path_for(project.tmx, target):
        data = read_bytes(tmx)
        with naming(tmx):
            examples = read_tmx(data, source, target)
    follow_moves(surveys, lock, store)
    name, locked, memory = _memory(surveys, lock, store)
    prepass = _prepass_done(surveys, project, store)
    if orders.retranslate:
        memory, prepass = Memory(), None
    elif store and prepass:
        stored = stored_memory(store, prepass.id)
        # A glossary that takes up proposed terms is a person's edit of them: what it lacks was struck out.
        proposed = {term.source for term in stored.terms if term.origin == "prepass"}
        memory = stored if proposed.isdisjoint(term.source for term in glossary) else memory
    changed = changed_entries(glossary, locked or memory, source, target)
    exact = {markup.bare(text): translation for text, translation in examples}
    anchors = linked_anchors(surveys)
    sources = []
    for survey in surveys:
        segments = survey.document.segments
        inherited = dict(usable(survey.inherited, segments, project.model, changed))
        if orders.retranslate:
            inherited = {i: work for i, work in inherited.items() if _is_peoples(work) and not orders.force}
        elif survey.style not in (None, project.style):
            raise InputError(
                f"{survey.target.source} was translated with the style {survey.style!r}:"
                " give that --style again, or --retranslate to start afresh with the new one"
            )
        for index, segment in enumerate(segments if exact else ()):
            match = exact.get(markup.bare(segment.text))
            if (
                match
                and not segment.form
                and (index not in inherited or inherited[index].translation is None)
                and not check_form(segment, match)
            ):
                inherited[index] = Work(markup.bare(match), "human")
        keyed = get_format(survey.format).read_translations and survey.reading
        existing = survey.present if keyed else None
        sources.append(
            Source(
                name=survey.name,
                format=survey.format,
                data=survey.data,
                existing=existing,
                dropped=survey.dropped,
                linked_anchors=anchors[survey.name],
                inherited=inherited,
            )
        )
    state = [(digest(survey.present or b""), survey.basis) for survey in surveys]
    # Hand fixes may have been made in another file than the output.
    by_hand = [
        sorted((i, work.translation) for i, work in one.inherited.items() if work.stage == "human")
        for one in sources
    ]
    job = new_job(
        sources,
        project,
        source,
        target,
        glossary=glossary,
        memory=memory,
        examples=examples,
        salt=(state, by_hand, orders.retranslate, orders.adopt, orders.force and orders.retranslate),
        afresh=orders.retranslate,
        prepared=prepass is not None,
        names=prepass.names if prepass else [],
        undelivered={survey.name: survey.basis for survey in surveys},
    )
    return Plan(target, surveys, job, name, _model_notes(sources, project))


def _prepass_done(surveys: Sequence[Survey], project: Project, store: Store | None) -> JobRecord | None:
    """A job on these very sources that got past its pre-pass and wrote nothing, as that of `terms` does."""
    job = surveys[0].earlier_job
    if not store or not job or not job.prepared or not all(survey.unwritten for survey in surveys):
        return None
    same_analyst = all(job.recipe[name] == getattr(project, name) for name in _SHAPE_THE_PREPASS)
    read = [(source.name, source.data) for source in store.sources(job.id)]
    return job if same_analyst and read == [(survey.name, survey.data) for survey in surveys] else None


def _is_peoples(work: Work) -> bool:
    return work.stage == "human" or (work.translation is None and HUMAN_REVISED in work.findings)


def _memory(surveys: Sequence[Survey], lock: Lock, store: Store | None) -> tuple[str, Memory | None, Memory]:
    """The name of the files' brief and terms, those that the outputs hold to, and those to go on with.

    Unrelated files start their own.
    """
    names = Counter(survey.memory for survey in surveys if survey.memory)
    name = names.most_common(1)[0][0] if names else surveys[0].name
    locked = lock.memory(surveys[0].options.target.tag, name) if names else None
    known = [survey for survey in surveys if survey.earlier_job and (survey.inherited or survey.memory)]
    latest = max(known, key=lambda survey: survey.unwritten, default=None)
    if not store or not latest or not (earlier := latest.earlier_job):
        return name, locked, locked or Memory()
    stored = stored_memory(store, earlier.id)
    if earlier.recipe["approve_terms"] and not earlier.approved and not earlier.finished:
        # Terms that were only proposed come back through the glossary, or not at all.
        return name, locked, locked or Memory(brief=stored.brief)
    if locked and not (latest.unwritten and earlier.recipe["style"] == (latest.style or "")):
        return name, locked, locked.model_copy(update={"summary": stored.summary})
    return name, locked, stored


def linked_anchors(surveys: Sequence[Survey]) -> dict[str, list[str]]:
    """Each file's headings that others link to. An anchor once kept stays: not every run sees every file."""
    anchors: dict[str, set[str]] = defaultdict(set)
    by_address: dict[str, list[str]] = defaultdict(list)
    for survey in surveys:
        anchors[survey.name] |= set(survey.entry.anchors if survey.entry else ())
        page = _page(survey.name).split("/")
        for depth in range(len(page)):
            by_address["/".join(page[depth:])].append(survey.name)
    for survey in surveys:
        for path, fragment in survey.document.links:
            # Sites resolve a link from the file's folder, from the page's own address, or from their root.
            bases = [""] if path.startswith("/") else [posixpath.dirname(survey.name), _page(survey.name), ""]
            addresses = [_page(posixpath.normpath(posixpath.join(base, path.lstrip("/")))) for base in bases]
            for name in next((by_address[address] for address in addresses if address in by_address), ()):
                anchors[name].add(fragment)
    return {name: sorted(fragments) for name, fragments in anchors.items()}


def _page(path: str) -> str:
    return re.sub(r"(/(_?index|README))?(\.(mdx?|markdown|html?|ipynb))?$", "", path, count=1)


def _model_notes(sources: Sequence[Source], project: Project) -> list[str]:
    models = Counter(
        work.model for source in sources for work in source.inherited.values() if work.translation
    )
    return [
        f"keeping {count} segment(s) translated by {model}; --retranslate redoes them"
        for model, count in models.items()
        if model not in ("", project.model, *project.fallback_models)
    ]
