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

#[cfg(test)]
mod tests {
    use crate::app::course::lesson::Lesson;

    const STORY: &str = "mark start\nuntil leader\nmark led";
    const CHALLENGE: &str = "mark start\nuntil leader\nmark solved\nexpect leader";
    const CHOICES: &str = "- [x] a\n\n  why\n\n- [ ] b\n\n  why\n";

    #[test]
    fn a_lesson_that_can_open_does_and_names_its_mistake() {
        for (words, line, cause) in [
            ("## S\n\n<!-- at: led\n\nText".to_owned(), 4, "no -->"),
            ("## S\n\nOne\ntwo <!-- at: led -->".to_owned(), 5, "a line of its own"),
            ("## S\n\n- [] a\n\n  why\n\n- [x] b\n\n  why".to_owned(), 4, "a space inside"),
            (format!("## S\n\n{CHOICES}\nAnd?\n\n{CHOICES}"), 14, "a prediction already"),
            ("## S\n<!-- Challenge -->\n### Solved\nGood".to_owned(), 4, "no hint"),
        ] {
            let mistakes = Lesson::read(&format!("# T\n{words}"), STORY, Some(CHALLENGE)).unwrap().mistakes;
            assert!(
                matches!(&mistakes[..], [only] if only.contains(&format!("line {line}:")) && only.contains(cause)),
                "{mistakes:?}"
            );
        }
        assert_eq!(Lesson::read("# T\nWrite `<!-- at: x -->`.", STORY, None).unwrap().mistakes, [""; 0]);
    }

    #[test]
    fn a_goal_that_holds_at_the_start_is_named() {
        let challenge = "until leader\nmark start\nwait 1s\nmark solved\nexpect leader";
        let mistakes = Lesson::read("# T\n## S\n<!-- challenge -->", STORY, Some(challenge)).unwrap().mistakes;
        assert!(mistakes[0].starts_with("challenge.zk: line 5: The goal already holds"), "{mistakes:?}");
    }

    #[test]
    fn one_that_cannot_open_says_why() {
        for (words, story, cause) in [
            ("## S\n\n<!-- at: led\n\n## U\n\n<!-- at: led -->".to_owned(), STORY, "line 4: This comment has no -->"),
            (format!("## S\n\n{}", CHOICES.replace("[ ]", "[]")), STORY, "line 4: A choice begins"),
            (String::new(), "until leader", "story.zk: There is no line"),
        ] {
            let error = Lesson::read(&format!("# T\n{words}"), story, None).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
