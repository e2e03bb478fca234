from pathlib import Path
from shutil import copytree


# Under docs/, MkDocs would make a page of each lesson's Markdown.
def on_post_build(config):
    copytree(Path(__file__).parent / "zooscope", Path(config.site_dir) / "zooscope", dirs_exist_ok=True)
