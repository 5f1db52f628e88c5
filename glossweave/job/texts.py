"""A job made from a string, as the graph and `translate` take it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from glossweave.digests import digest
from glossweave.errors import InputError
from glossweave.formats import ARCHIVES, canonical_format
from glossweave.job.creation import Memory, changed_entries, new_job, start, stored_memory
from glossweave.job.inheritance import histories, usable
from glossweave.job.rows import parse_options, parse_source
from glossweave.job.workspace import Workspace
from glossweave.models.chat import identity_of
from glossweave.state.graph import Input, RunOptions
from glossweave.store.folder import remove_job_files
from glossweave.store.records import NewJob, Source
from glossweave.terms.term import Term
from glossweave.text.languages import language, optional_language


def glossary_terms(glossary: Mapping[str, str] | Sequence[Term | Mapping[str, Any]] | None) -> list[Term]:
    if isinstance(glossary, str):
        raise InputError("glossary: give a mapping of source to target, or a list of terms")
    entries = (
        [{"source": s, "target": t} for s, t in glossary.items()]
        if isinstance(glossary, Mapping)
        else glossary
    )
    try:
        return [
            Term.model_validate(entry).model_copy(update={"origin": "glossary"}) for entry in entries or ()
        ]
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"glossary: {' '.join(map(str, first['loc']))}: {first['msg']}") from None


def start_text_job(workspace: Workspace, given: Input, options: RunOptions, name: str | None = None) -> str:
    job = text_job(workspace, given, options, name)
    workspace.expire()
    if options.retranslate:  # or the next plain call would bring the old translation back
        store = workspace.store
        remove_job_files(store.folder, store.drop_other_jobs(job.record, job.sources[0].name))
    return start(workspace.store, job)


def text_job(workspace: Workspace, given: Input, options: RunOptions, name: str | None) -> NewJob:
    """With a `name`, it takes over the work on that name's earlier text; without, only on this very text."""
    if not isinstance(given.get("text"), str) or not isinstance(given.get("target_language"), str):
        raise InputError("the input needs `text` and `target_language`, both strings")
    format = canonical_format(given.get("format") or "text")
    if format in ARCHIVES:
        raise InputError(f"{format} is not text: translate it as a file")
    try:
        data = given["text"].encode()
    except UnicodeEncodeError as error:
        raise InputError(f"the text holds half a surrogate pair at offset {error.start}") from None
    chosen = options.model_dump(exclude_none=True, exclude={"retranslate"})
    settings = workspace.settings.model_copy(update=chosen | {"encoding": "utf-8"}).with_model()
    target = language(given["target_language"])
    source = optional_language(given.get("source_language"))
    glossary = glossary_terms(given.get("glossary"))
    models = {role: identity_of(model) for role, model in workspace.own_models.items()}
    kin = name or digest(data, format, settings.recipe() | {"quality": None}, models, glossary, source)
    document = Source(name=f"text:{kin}", format=format, data=data)

    memory = Memory()
    latest = None if options.retranslate else workspace.store.latest_document(target.tag, document.name)
    if latest and workspace.store.required_job(latest[0]).recipe["style"] == settings.style:
        memory = stored_memory(workspace.store, latest[0])
        segments = parse_source(document, parse_options(settings, source, target), settings).segments
        inherited = histories(workspace.store, latest[0])[0].for_segments(segments)
        changed = changed_entries(glossary, memory, source, target)
        document.inherited = dict(usable(inherited, segments, settings.model, changed))
    salt = models, options.retranslate
    return new_job(
        [document],
        settings,
        source,
        target,
        glossary=glossary,
        memory=memory,
        salt=salt,
        for_text=True,
        afresh=options.retranslate,
    )
