//! A drawing as an SVG file of its own, for slides and print.

use crate::stage::geometry::px;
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
    let lines = wrap(caption, ((width - 24.0) / COLUMN) as usize);
    let below = |line: usize| px(height + CAPTION_LINE * (line as f64 + 0.7));
    let words: String = lines
        .iter()
        .enumerate()
        .map(|(index, line)| {
            format!(
                "<text class=\"caption\" x=\"{}\" y=\"{}\">{}</text>",
                px(width / 2.0),
                below(index),
                html_escape::encode_text(line)
            )
        })
        .collect();
    let (width, height, style) =
        (px(width), if lines.is_empty() { px(height) } else { below(lines.len()) }, style(theme));
    let document = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\
         <style>{style}</style><rect class=\"paper\" width=\"{width}\" height=\"{height}\"/><g class=\"{class}\">{drawing}</g>{words}</svg>\n"
    );
    // XML has no way to write these, and a user's data may have them.
    document.replace(|c: char| (c < ' ' && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// Slide programs know no CSS variables, so each is replaced by its value.
fn style(theme: Theme) -> String {
    let mut style = [
        include_str!("stage.css"),
        include_str!("sequence.css"),
        ".paper { fill: var(--panel); } .caption { font: 16px var(--sans); text-anchor: middle; fill: var(--text); }",
    ]
    .concat();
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
fn wrap(text: &str, columns: usize) -> Vec<String> {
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
