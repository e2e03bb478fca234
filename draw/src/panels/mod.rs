//! What the panels say. The page sets it as HTML, and a picture as SVG.

pub mod logs;
pub mod output;
pub mod recipes;
pub mod tree;

use crate::fill;
use crate::text::Phrase;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panel {
    Tree,
    Logs,
    Recipes,
    Output,
    Sequence,
}

impl Panel {
    /// Reads the `panels` attribute. The stage is always there.
    pub fn named(names: &str) -> Result<Vec<Self>, String> {
        let mut panels = Vec::new();
        for name in names.split(|c: char| c.is_whitespace() || ",，、".contains(c)) {
            let panel = match &*name.to_ascii_lowercase() {
                "" | "stage" => continue,
                "tree" => Self::Tree,
                "logs" => Self::Logs,
                "recipes" => Self::Recipes,
                "output" => Self::Output,
                "sequence" => Self::Sequence,
                _ => return Err(fill!(Phrase::NoSuchPanel, name = name).to_string()),
            };
            if !panels.contains(&panel) {
                panels.push(panel);
            }
        }
        Ok(panels)
    }

    pub fn title(self) -> Phrase {
        match self {
            Self::Tree => Phrase::TreeTab,
            Self::Logs => Phrase::LogsTab,
            Self::Recipes => Phrase::RecipesTitle,
            Self::Output => Phrase::OutputTab,
            Self::Sequence => Phrase::SequenceTab,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panels_are_named_as_people_list_them() {
        assert_eq!(Panel::named(" Stage, tree，LOGS tree"), Ok(vec![Panel::Tree, Panel::Logs]));
        assert!(Panel::named("trees").unwrap_err().contains("trees"));
    }
}
