//! A drawing as an SVG file of its own, for slides and print.

use yew::Html;

use crate::markup;
use crate::stage::geometry::px;
use crate::stage::text;
use crate::text::label;

const CAPTION_LINE: f64 = 24.0;
/// What one column of the caption takes, with some to spare for any font.
const COLUMN: f64 = 9.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// Wraps the markup of a stage or a sequence diagram, with a caption under it unless that is empty.
pub fn standalone(svg: &str, caption: &str, theme: Theme) -> String {
    let view_box = svg.split_once("viewBox=\"0 0 ").and_then(|(_, rest)| rest.split_once('"')?.0.split_once(' '));
    let (width, height) = view_box.map_or((0.0, 0.0), |(width, height)| (whole(width), whole(height)));
    let class = if svg.contains("class=\"sequence\"") { "sequence" } else { "stage" };
    let drawing = svg.split_once('>').and_then(|(_, rest)| rest.rsplit_once("</svg>")).map_or("", |(inner, _)| inner);
    let lines = wrap(caption, width);
    let words = markup::write(&self::caption(&lines, width, height).collect());
    let body = format!("<g class=\"{class}\">{drawing}</g>{words}");
    document((width, height + caption_height(lines.len())), Some(theme), &body)
}

pub(crate) fn caption(lines: &[String], width: f64, top: f64) -> impl Iterator<Item = Html> {
    let line = move |(index, line)| text("caption", width / 2.0, top + CAPTION_LINE * (index as f64 + 0.7), line);
    lines.iter().enumerate().map(line)
}

pub(crate) fn caption_height(lines: usize) -> f64 {
    if lines == 0 { 0.0 } else { CAPTION_LINE * (lines as f64 + 0.7) }
}

pub(crate) fn document((width, height): (f64, f64), theme: Option<Theme>, body: &str) -> String {
    let (width, height, style) = (px(width), px(height), style(theme));
    as_xml(&format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\
         <style>{style}</style><rect class=\"paper\" width=\"{width}\" height=\"{height}\"/>{body}</svg>\n"
    ))
}

/// XML has no way to write these characters, and a user's data may have them.
pub(crate) fn as_xml(document: &str) -> String {
    document.replace(|c: char| (c < ' ' && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// With no theme, that of the page or the reader. Slide programs know no CSS variables, so each is replaced by its value.
pub(crate) fn style(theme: Option<Theme>) -> String {
    let Some(theme) = theme else {
        let [light, dark] = [Theme::Light, Theme::Dark].map(|theme| style(Some(theme)));
        return format!("{light}@media (prefers-color-scheme: dark) {{\n{dark}}}\n");
    };
    let mut style = [include_str!("stage.css"), include_str!("sequence.css"), include_str!("picture.css")].concat();
    for (name, value) in include_str!("theme.css").lines().filter_map(|line| line.trim().split_once(": ")) {
        let value = value.split_once(", ").and_then(|(_, own)| own.strip_suffix(");")).unwrap_or_default();
        let colours = value.split_once("light-dark(").and_then(|(_, pair)| pair.trim_end_matches(')').split_once(", "));
        let value = colours.map_or(value, |(light, dark)| if theme == Theme::Dark { dark } else { light });
        style = style.replace(&format!("var({name})"), value);
    }
    style
}

/// Rounded up. Rust's own parser of floats is large.
fn whole(number: &str) -> f64 {
    let (units, tenths) = number.split_once('.').unwrap_or((number, "0"));
    f64::from(units.parse::<u32>().unwrap_or_default() + u32::from(tenths != "0"))
}

/// Breaks after spaces, and after any Chinese character that no punctuation follows.
pub(crate) fn wrap(text: &str, width: f64) -> Vec<String> {
    let columns = ((width - 24.0) / COLUMN) as usize;
    let (mut lines, mut word) = (Vec::<String>::new(), String::new());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        word.push(c);
        let may_break =
            (c == ' ' || c >= '\u{2e80}') && !chars.peek().is_some_and(|&next| "，。：；、）？！".contains(next));
        if may_break || chars.peek().is_none() || label::columns(&word) >= columns {
            match lines.last_mut().filter(|line| label::columns(line) + label::columns(word.trim_end()) <= columns) {
                Some(line) => line.push_str(&word),
                None => lines.push(word.clone()),
            }
            word.clear();
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_is_self_contained_and_keeps_text_as_text() {
        let svg = standalone(
            "<svg class=\"stage\" viewBox=\"0 0 200.5 100.0\"><g></g></svg>",
            "<b>one</b> & two\u{1} and three more",
            Theme::Dark,
        );
        assert!(
            svg.contains("width=\"201.0\"") && svg.contains(".paper { fill: #1a1f29; }") && !svg.contains("var("),
            "{svg}"
        );
        assert!(
            svg.contains(">&lt;b&gt;one&lt;/b&gt; &amp; two\u{fffd} </text>") && svg.contains(">and three more</text>"),
            "{svg}"
        );
    }
}
