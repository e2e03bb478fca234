//! Markdown that is valid, and almost surely not what a lesson's author meant.

use zooscope_draw::text::Phrase;

use crate::app::course::lesson::{Step, has_task};
use crate::app::course::markdown::{Node, plain};

/// The cause, and how many lines into the block it is. `step` is the one that the block is about to join.
pub fn in_block(block: &Node, step: Option<&Step>) -> Option<(usize, Phrase)> {
    let step = step?;
    let cause = match block {
        Node::Comment(comment) if comment.contains("<!--") => Phrase::LessonUnclosed,
        Node::Element("h3", title) if step.is_challenge && step.sections.is_empty() && says_solved(title) => {
            Phrase::LessonNoHint
        }
        Node::Element("ul" | "ol", items) if items.iter().any(has_bad_box) => Phrase::LessonBadBox,
        Node::Element("ul" | "ol", items) if items.first().is_some_and(has_task) && !step.choices.is_empty() => {
            Phrase::LessonTwoPredictions
        }
        _ => {
            let text = prose(block);
            let (before, comment) = text.split_once("<!--")?;
            let cause = if comment.contains("-->") { Phrase::LessonInline } else { Phrase::LessonUnclosed };
            return Some((before.matches('\n').count(), cause));
        }
    };
    Some((0, cause))
}

pub fn says_solved(title: &[Node]) -> bool {
    ["solved", "完成"].contains(&plain(title).trim().to_lowercase().as_str())
}

fn has_bad_box(item: &Node) -> bool {
    let text = prose(item).to_lowercase();
    !has_task(item) && ["[]", "[ ]", "[x]", "[  ]"].iter().any(|start| text.starts_with(start))
}

/// Without code, in which a lesson may well quote a comment.
fn prose(node: &Node) -> String {
    match node {
        Node::Text(text) => text.clone(),
        Node::Element(name, children) if !["code", "pre"].contains(name) => children.iter().map(prose).collect(),
        _ => String::new(),
    }
}
