"""reStructuredText, with the roles and directives of Sphinx.

`blocks` finds the prose, `inlines` cuts it up, and `writing` puts it back.
"""

from glossweave.formats.base import Format
from glossweave.formats.rst.document import Page, find_includes

RST = Format(Page, includes=find_includes)
