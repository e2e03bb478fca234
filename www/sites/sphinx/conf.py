# Copy dist/ to _static/zooscope/.
from pygments.lexers.special import TextLexer
from sphinx.highlighting import lexers

project = "Zooscope in Sphinx"
html_static_path = ["_static"]
html_js_files = ["zooscope/zooscope.js"]

# Only spares a warning about an unknown language.
lexers["zooscope"] = TextLexer()
