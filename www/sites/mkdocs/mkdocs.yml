# Copy dist/ to zooscope/, beside this file.
site_name: Zooscope in MkDocs
# Instant navigation needs the site's real address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]
nav:
  - An election: index.md
  - A write: write.md
  - A lesson: lesson.md

hooks:
  - copy_zooscope.py
extra_javascript:
  - zooscope/zooscope.js

markdown_extensions:
  # Without the custom fence, the highlighter drops the name of a language that it does not know.
  - pymdownx.superfences:
      custom_fences:
        - name: zooscope
          class: zooscope
          format: !!python/name:pymdownx.superfences.fence_code_format

theme:
  name: material
  font: false
  features:
    - navigation.instant
    - content.code.copy
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }
