"""Which stored run a step inside a host works on: the thread's own, or a new one for a fork or an edit."""

from dataclasses import dataclass
from itertools import takewhile

from glossweave.digests import digest
from glossweave.errors import InputError, Stopped
from glossweave.graph.edits import edited_fields, refusal, require_editable
from glossweave.graph.options import RunOptions
from glossweave.history.plan import Plan
from glossweave.history.strings import Text, plan_string
from glossweave.models.native import provider_of
from glossweave.run.run import Run
from glossweave.setup import Setup
from glossweave.state.graph import Json, State
from glossweave.store.archive import Archive, SavedRun
from glossweave.terms.glossary import glossary_terms, names_files
from glossweave.terms.term import Term

_BEFORE_LANES = ("prepass", "approve_terms", "chunk")
_CHOSEN = ("model", "quality", "style", "approve_terms")
_MISSING = (
    "the work of this thread is not in the store: it was deleted or never stored, or the workers do not share"
    " one store; send the input again to start a new run"
)


@dataclass(frozen=True)
class Step:
    """One step of one thread. The lanes of a run are one step."""

    node: str
    thread: str
    checkpoint: str  # from which it runs


def setup_for(base: Setup, options: RunOptions) -> tuple[Setup, Json]:
    """The setup of a new run, and its choices as the state keeps them, since a resume has no context."""
    provider = provider_of(options.model) if isinstance(options.model, str) else ""
    if provider not in ("", provider_of(base.settings.model)):
        raise InputError("a run's context cannot choose another provider than the graph's")
    setup = base.changed(**{name: value for name in _CHOSEN if (value := getattr(options, name)) is not None})
    chosen = setup.settings.model_dump(include=set(_CHOSEN))
    return setup, chosen | {"model_in_context": not isinstance(options.model, str | None)}


def setup_again(base: Setup, options: RunOptions, chosen: Json) -> Setup:
    """The setup of a run that has begun. A context that now asks for something else is refused."""
    if chosen["model_in_context"] and options.model is None:
        raise InputError("this run began with a `model` in its context, which is not stored: pass it again")
    setup = base.changed(
        **{name: chosen[name] if (v := getattr(options, name)) is None else v for name in _CHOSEN}
    )
    for name in _CHOSEN:
        if getattr(setup.settings, name) != chosen[name]:
            raise refusal(name)
    return setup


def start(
    step: Step, state: State, setup: Setup, archive: Archive, *, retranslate: bool
) -> tuple[SavedRun, Plan]:
    """Store a new run. One that awaits approval neither builds on the scope's work nor adds to it."""
    private = setup.settings.approve_terms
    plan, replaced = plan_string(_text(state), setup, None if private else archive, retranslate=retranslate)
    plan.record.private = private
    saved = plan.begin(archive, alone=False)
    # A thread may yet be resumed or forked, so only runs without one make way.
    archive.drop(run.record.id for run in replaced if run.record.finished and not run.record.thread)
    return _claimed(saved, step), plan


def find(
    step: Step, state: State, setup: Setup, archive: Archive, *, forked: bool
) -> tuple[SavedRun, list[str]]:
    """The run to go on with, and the edited fields of the state that it has yet to take in."""
    edits = edited_fields(state)
    require_editable(edits)
    parent = archive.run(id := state["run"])
    if parent and not edits and not forked and _goes_on(parent, step):
        return _claimed(parent, step), []
    # The id follows from the step, so that a branch which is resumed finds its run again.
    while branch := archive.run(id := digest(id, step.thread, step.checkpoint)):
        if _goes_on(branch, step):
            return _claimed(branch, step), edits
    if step.node in _BEFORE_LANES:
        return _claimed(_from_state(id, step, state, setup, archive, parent), step), edits
    if parent is None:
        raise Stopped(_MISSING)
    return _claimed(archive.copy(parent, id, private=True), step), edits


def take_in(edits: list[str], state: State, run: Run) -> None:
    if "terms" in edits:
        run.replace_terms(glossary_terms(state["terms"], run.source, run.target))
    if edits:
        run.record.brief = str(state["brief"] or "")
        run.save(record=True)


def _text(state: State) -> Text:
    if names_files(state.get("glossary")):  # a served graph must never read a file for its caller
        raise InputError("glossary: give a mapping of source to target, or a list of terms")
    fields = ("text", "target_language", "source_language", "format", "glossary")
    return Text(*map(dict(state).get, fields))  # type: ignore[arg-type]


def _goes_on(saved: SavedRun, step: Step) -> bool:
    """Whether this step is the run's next one, or one that was cut short. Otherwise it is a fork's."""
    record = saved.record
    if record.thread != step.thread or (record.finished and step.node != "assemble"):
        return False
    return record.steps.get(step.node, step.checkpoint) == step.checkpoint


def _claimed(saved: SavedRun, step: Step) -> SavedRun:
    """Enter the step in the record. Later ones go: their checkpoints were lost in a crash."""
    earlier = takewhile(lambda claim: claim[0] != step.node, saved.record.steps.items())
    saved.record.thread, saved.record.steps = step.thread, dict(earlier) | {step.node: step.checkpoint}
    return saved


def _from_state(
    id: str, step: Step, state: State, setup: Setup, archive: Archive, parent: SavedRun | None
) -> SavedRun:
    """Make a run anew from the state, which holds all that matters until the lanes start."""
    plan, _ = plan_string(_text(state), setup, None, retranslate=False)
    record = plan.record
    record.id, record.private, record.brief = id, True, str(state["brief"] or "")
    record.prepared, record.approved = step.node != "prepass", step.node == "chunk"
    record.names = parent.record.names if parent else []
    terms = [] if "terms" in edited_fields(state) else [Term(**term) for term in state["terms"]]
    return archive.add(record, plan.start, terms, parent.calls() if parent else [])
