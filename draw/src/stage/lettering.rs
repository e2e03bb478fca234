//! Text that fits its room. Nothing here can measure a font, so widths are those of the widest common one.

use yew::prelude::*;

use crate::stage::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    Sans,
    Bold,
    Mono,
}

impl Font {
    /// At 12 px, the size of nearly all text on the stage.
    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|c| self.advance(c)).sum()
    }

    fn advance(self, c: char) -> f64 {
        let sans = match c {
            '\u{1f000}'.. => return 16.0,
            '\u{2e80}'.. => return 12.0,
            _ if self == Self::Mono => return 7.25,
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | '\'' | ' ' | '/' | '·' => 3.8,
            'f' | 'r' | 't' | '-' => 4.8,
            'm' | 'w' | 'M' | 'W' | '…' | '@' | '%' => 11.8,
            'c' | 's' | 'z' => 6.5,
            'a'..='z' | '0'..='9' => 7.6,
            _ => 9.4,
        };
        if self == Self::Bold { sans * 1.14 } else { sans }
    }

    /// Shortens in the middle, since names tend to differ at their ends.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let (mut head, mut tail, mut left) = (String::new(), String::new(), room - self.advance('…'));
        let mut rest = text.chars();
        for from_end in [true, false].into_iter().cycle() {
            let Some(c) = (if from_end { rest.next_back() } else { rest.next() }) else { break };
            left -= self.advance(c);
            match from_end {
                _ if left < 0.0 => break,
                true => tail.insert(0, c),
                false => head.push(c),
            }
        }
        format!("{head}…{tail}")
    }

    /// The class must set this font.
    pub fn write(self, class: &'static str, x: f64, y: f64, room: f64, words: impl ToString) -> Html {
        text(class, x, y, self.fit(&words.to_string(), room))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_keeps_both_ends_and_fits() {
        assert_eq!(Font::Mono.fit("a-very-long-lock-name-17", 66.0), "a-ve…e-17");
        assert_eq!(Font::Mono.fit("/x = 2", 66.0), "/x = 2");
        assert_eq!(Font::Sans.fit("很长很长的名字一", 60.0), "很长…字一");
    }
}
