"""Builds every document from its source and its stored rows: one path for fresh, resumed and updated jobs."""

from collections import defaultdict

from glossweave.checks import Finding
from glossweave.job import assembly
from glossweave.job.documents import documents_of, options_of
from glossweave.job.outcome import problems_of
from glossweave.job.rows import whole_segments
from glossweave.job.session import Job
from glossweave.state.graph import Json, State
from glossweave.store.records import Row, Work
from glossweave.terms.consistency import term_consistency


async def assemble(job: Job, state: State) -> Json:
    return await job.do(_assemble, job)


def _assemble(job: Job) -> Json:
    if not job.rows:
        job.warn("no-text", "no text to translate was found")
    changed = _flag_departures(job)
    outputs = _outputs(job, changed)
    job.record.finished, job.record.reconciled_rounds = True, 0
    with job.store.transaction():
        job.save(changed)
        job.store.finish_job(job.record, outputs)
    problems = [*job.record.problems, *problems_of(list(whole_segments(job.rows, job.target)), job.sources)]
    return {
        "translation": outputs[0].decode() if job.record.for_text else "",
        "complete": all(problem.severity != "error" for problem in problems),
        "problems": [problem.model_dump() for problem in problems],
        "terms": [term.model_dump() for term in job.terms.terms],
        "summary": job.record.summary.model_dump(),
        "usage": job.usage.model_dump(),
    }


def _flag_departures(job: Job) -> list[Row]:
    pairs = (
        (row.segment.text, None if row.work.model == "pseudo" else row.work.translation) for row in job.rows
    )
    consistency = term_consistency(pairs, job.terms)
    job.record.term_mentions, job.record.term_departures = consistency.mentions, consistency.departures
    left = defaultdict(list)
    for use in consistency.terms:
        for number in use.departures:
            instead = f', but "{use.rivals[number]}"' if number in use.rivals else ""
            left[number].append(
                Finding("term", "warning", f'"{use.term.source}" is not "{use.term.target}" here{instead}.')
            )
    changed = []
    for row in job.rows:
        findings = [finding for finding in row.work.findings if finding.check != "term"] + left[row.number]
        if findings != row.work.findings:
            row.work.findings = findings
            changed.append(row)
    return changed


def _outputs(job: Job, changed: list[Row]) -> list[bytes]:
    options, documents = options_of(job), documents_of(job)
    by_document = defaultdict(list)
    for row in whole_segments(job.rows, job.target):
        by_document[row.document].append(row)
    outputs, broken = [], set()
    for position, (source, document) in enumerate(zip(job.sources, documents, strict=True)):
        output, left_out = assembly.assemble(
            source, document, by_document[position], options, bilingual=job.settings.bilingual
        )
        outputs.append(output)
        broken |= {(position, row.index) for row in left_out}
    for row in job.rows:
        if (row.document, row.index) in broken:
            row.work, row.same_as = Work(findings=[assembly.BREAKS_STRUCTURE]), None
            changed.append(row)
    return outputs
