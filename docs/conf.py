"""Sphinx's settings. `python -m tools.manual` builds the site, with the checkout as its source."""

import re

import quartofour

project, release = "quartofour", quartofour.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "seeds/*.md"]
exclude_patterns = [".*", "build", "node_modules"]

myst_heading_anchors = 3
default_role = "literal"  # backticks mean code in a docstring, as they do in Markdown
smartquotes = False
autodoc_member_order = "bysource"
autodoc_mock_imports = ["gymnasium", "pettingzoo", "pyspiel"]
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = html_copy_source = False


def add_contents(app, name, source):
    """The sidebar follows the README's table of pages, so that the plain file needs no markup."""
    if name == root_doc:
        pages = re.findall(r"\[([^]]+)]\((\S+)\.md\)", source[0].partition("## Manual")[2])
        entries = "".join(f"{title} <{page}>\n" for title, page in pages)
        source[0] += f"\n```{{toctree}}\n:hidden:\n\n{entries}```\n"


def setup(app):
    app.connect("source-read", add_contents)
