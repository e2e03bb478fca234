//! Which of the system's fonts a PNG or GIF is set in.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use resvg::usvg::fontdb::{Database, Family, ID, Query, Style, Weight};
use resvg::usvg::{FontFamily, FontResolver, FontStyle, Options, Tree};

const SANS: [&str; 6] = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "DejaVu Sans"];
const MONO: [&str; 5] = ["JetBrains Mono", "Menlo", "Consolas", "DejaVu Sans Mono", "Liberation Mono"];
/// Any other font that has a character may draw it in its Japanese form.
const CHINESE: [&str; 5] =
    ["PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei"];

pub struct Fonts {
    database: Arc<Database>,
    /// The family of `--font`.
    chosen: Option<String>,
}

impl Fonts {
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let mut database = Database::new();
        if let Some(file) = file {
            database.load_font_file(file).with_context(|| format!("cannot read {}", file.display()))?;
            ensure!(!database.is_empty(), "{} is not a TrueType or OpenType font", file.display());
        }
        let families: Vec<&String> = database.faces().flat_map(|face| &face.families).map(|family| &family.0).collect();
        let chosen = families.iter().find(|family| CHINESE.contains(&family.as_str())).or(families.first());
        let chosen = chosen.map(|family| family.to_string());
        database.load_system_fonts();
        Ok(Self { database: Arc::new(database), chosen })
    }

    /// Refuses a picture with a character that no font has, which would be drawn as a box.
    pub fn typeset(&self, svg: &str) -> Result<Tree> {
        ensure!(!self.database.is_empty(), "this system has no fonts; install one, or name its file with --font");
        let (missing, any_font) = (OnceLock::new(), FontResolver::default_fallback_selector());
        let font_resolver = FontResolver {
            select_font: Box::new(|font, _| {
                let mono = if font.families().contains(&FontFamily::Monospace) { &MONO[..] } else { &[] };
                let names = mono.iter().copied().chain(self.chosen.as_deref()).chain(SANS).chain(CHINESE);
                let style = if font.style() == FontStyle::Normal { Style::Normal } else { Style::Italic };
                let known = names.into_iter().find_map(|name| self.face(name, Weight(font.weight()), style));
                known.or_else(|| Some(self.database.faces().next()?.id))
            }),
            select_fallback: Box::new(|character, tried, database| {
                let weight = database.face(tried[0])?.weight;
                let names = self.chosen.as_deref().into_iter().chain(CHINESE);
                let chinese =
                    names.filter_map(|name| self.face(name, weight, Style::Normal)).find(|id| !tried.contains(id));
                let found = chinese.or_else(|| any_font(character, tried, database));
                if found.is_none() {
                    missing.get_or_init(|| character);
                }
                found
            }),
        };
        let tree =
            Tree::from_str(svg, &Options { fontdb: self.database.clone(), font_resolver, ..Options::default() })?;
        if let Some(character) = missing.get() {
            bail!(
                "no font here has `{character}`; install one, such as Noto Sans CJK for Chinese \
                 (fonts-noto-cjk on Debian), name its file with --font, or write an .svg"
            );
        }
        Ok(tree)
    }

    fn face(&self, name: &str, weight: Weight, style: Style) -> Option<ID> {
        self.database.query(&Query { families: &[Family::Name(name)], weight, style, ..Query::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SVG: &str =
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="20">s1 宕机</text></svg>"#;

    #[test]
    fn a_missing_font_is_named() {
        let mut database = Database::clone(&Fonts::load(None).unwrap().database);
        let others = database.faces().filter(|face| face.families[0].0 != "DejaVu Sans").map(|face| face.id);
        Vec::from_iter(others).into_iter().for_each(|id| database.remove_face(id));
        let expected = if database.is_empty() { "this system has no fonts" } else { "no font here has `宕`" };
        let error = Fonts { database: Arc::new(database), chosen: None }.typeset(SVG).unwrap_err().to_string();
        assert!(error.starts_with(expected) && error.contains("--font"), "{error}");
    }
}
