"""A job's documents, parsed once in a run."""

from glossweave.formats.base import Document, ParseOptions
from glossweave.job.rows import naming, parse_options, parse_source
from glossweave.job.session import Job
from glossweave.text.languages import optional_language


def options_of(job: Job) -> ParseOptions:
    """Without a detected language, so that a file parses the same before and after the detection."""
    stated = job.record.stated_source
    return parse_options(job.settings, optional_language(stated), job.target)


def documents_of(job: Job) -> list[Document]:
    for source in job.sources[len(job.documents) :]:
        with naming("" if job.record.for_text else source.name):
            job.documents.append(parse_source(source, options_of(job), job.settings))
    return job.documents
