//! Gives every figure of a built site a poster. It finds figures as `www/loader/` does.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dom_query::{Document, Selection};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use walkdir::WalkDir;
use zooscope_core::Timeline;
use zooscope_core::scenario::{Detail, Scenario};
use zooscope_draw::Theme;
use zooscope_draw::picture::{self, Look};
use zooscope_draw::text::Language;

use crate::Status;

const ELEMENTS: &str = "zoo-scope:not([app], [lesson], [data-bare], [src$='.md' i], [src*='.md?' i])";
const FENCES: &str = ".language-zooscope, .highlight-zooscope, .highlight.zooscope, pre.zooscope, pre > code.zooscope";
/// In the name of each poster that the author did not name.
const STAMP: &str = "-zooscope-";

pub fn run(site: &Path) -> Status {
    let (mut count, mut status) = (0, Status::Fine);
    // A copy of `dist/` has pages of its own, which are not the author's.
    let is_ours =
        |folder: &Path| ["zooscope-figure_bg.wasm", "embed.html"].iter().all(|name| folder.join(name).exists());
    for entry in
        WalkDir::new(site).sort_by_file_name().into_iter().filter_entry(|it| it.depth() == 0 || !is_ours(it.path()))
    {
        let made = entry.map_err(anyhow::Error::from).and_then(|entry| {
            let is_page = entry.file_type().is_file() && entry.path().extension().is_some_and(|it| it == "html");
            if is_page { Page { site, file: entry.path() }.add_posters() } else { Ok(Vec::new()) }
        });
        for result in made.unwrap_or_else(|error| vec![Err(error)]) {
            match result {
                Ok(()) => count += 1,
                Err(error) => {
                    Language::English.speak();
                    eprintln!("error: {error:#}");
                    status = Status::BadInput;
                }
            }
        }
    }
    eprintln!("Posters made: {count}");
    status
}

#[derive(Clone, Copy)]
struct Page<'a> {
    site: &'a Path,
    file: &'a Path,
}

impl Page<'_> {
    /// A figure that fails stays as it is, and does not hold up the others.
    fn add_posters(self) -> Result<Vec<Result<()>>> {
        let name = self.file.display();
        let document = Document::from(fs::read_to_string(self.file).with_context(|| format!("cannot read {name}"))?);
        let figures = document.select(&format!("{ELEMENTS}, {FENCES}"));
        let outermost = figures.iter().filter(|figure| !figure.ancestors(None).is(&format!("zoo-scope, {FENCES}")));
        let results = outermost.zip(1..).filter_map(|(figure, number)| {
            self.add_poster(&figure, number).with_context(|| format!("{name}: figure {number}")).transpose()
        });
        let results: Vec<Result<()>> = results.collect();
        if results.iter().any(Result::is_ok) {
            fs::write(self.file, &*document.html()).with_context(|| format!("cannot write {name}"))?;
        }
        Ok(results)
    }

    /// `None` if the author has given it a picture of their own.
    fn add_poster(self, figure: &Selection, number: usize) -> Result<Option<()>> {
        let is_element = figure.is("zoo-scope");
        let option = |name: &str| {
            let data = format!("data-{name}");
            let parts = figure.add_selection(&figure.select("pre, code")).add_selection(&figure.parent().filter("pre"));
            if is_element { figure.attr(name) } else { parts.iter().find_map(|part| part.attr(&data)) }
        };
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let address = match option("poster") {
            Some(own) if !own.contains(STAMP) && !self.locate(&own).is_ok_and(|file| !file.exists()) => {
                return Ok(None);
            }
            Some(own) => own.to_string(),
            None => format!("{}{STAMP}{number}.svg", utf8_percent_encode(&stem, NON_ALPHANUMERIC)),
        };
        let file = self.locate(&address)?;
        ensure!(file.extension().is_some_and(|it| it == "svg"), "there is no {address}, and a poster is made as .svg");
        let text = match figure.attr("src") {
            Some(src) => crate::read(&self.locate(&src)?).with_context(|| format!("cannot read {src}"))?,
            None => text_of(figure),
        };
        let language = figure.attr("lang").or_else(|| figure.ancestors(None).filter("[lang]").attr("lang"));
        let look = Look {
            language: Language::of(&language.unwrap_or_default()),
            detail: option("detail").map(|level| Detail::parse(&level)).transpose()?,
            theme: option("theme").map(|theme| if &*theme == "dark" { Theme::Dark } else { Theme::Light }),
            ..Look::of_width(760.0)
        };
        let mut timeline = Timeline::new(Scenario::parse(&text)?);
        timeline.seek_end();
        timeline.run().error().map_or(Ok(()), |error| Err(error.clone()))?;
        fs::write(&file, picture::poster(&mut timeline, &look)).with_context(|| format!("cannot write {address}"))?;
        // The loader cannot see into a file, and would leave room for panels, which the live stage would then take.
        if figure.has_attr("src") && !figure.has_attr("panels") && !timeline.run().scenario().has_commands() {
            figure.set_attr("panels", "stage");
        }
        figure.set_attr(if is_element { "poster" } else { "data-poster" }, &address);
        Ok(Some(()))
    }

    /// The file that an address in this page names.
    fn locate(self, address: &str) -> Result<PathBuf> {
        let path = percent_decode_str(address.split(['?', '#']).next().unwrap_or_default()).decode_utf8()?;
        let file = match path.strip_prefix('/') {
            Some(from_root) => self.site.join(from_root),
            None => self.file.with_file_name(&*path),
        };
        let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
        let is_inside =
            folder.zip(self.site.canonicalize().ok()).is_some_and(|(folder, site)| folder.starts_with(site));
        ensure!(is_inside && !address.contains("//"), "{address} is not in a folder of this site");
        Ok(file)
    }
}

/// Without line numbers, and without the indentation that it has from its place in the page.
fn text_of(figure: &Selection) -> String {
    let last_block = figure.select("pre").last();
    let copy = Document::fragment(if last_block.exists() { &last_block } else { figure }.html());
    copy.select(".linenos").remove();
    copy.select("br").replace_with_html("<span>\n</span>");
    let text = copy.text();
    text.strip_prefix('\n').unwrap_or(&text).lines().flat_map(|line| [line.trim_start(), "\n"]).collect()
}
