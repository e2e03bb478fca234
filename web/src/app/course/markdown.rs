//! A lesson's Markdown as a tree, and that tree on the page. HTML in it stays text.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use yew::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    /// By its name in HTML.
    Element(&'static str, Vec<Node>),
    Link(String, Vec<Node>),
    Comment(String),
    /// The box of a task list's item, and whether it is ticked.
    Task(bool),
}

/// Deeper nesting is flattened, so that no file can exhaust the stack.
const DEPTH_MAX: usize = 32;
/// Code of up to this many characters fits the lesson's column, so it is kept on one line.
const UNBROKEN_CODE_MAX: usize = 26;

/// The blocks at the top, each with its line.
pub fn parse(text: &str) -> Vec<(usize, Node)> {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let (mut blocks, mut open) = (Vec::new(), Vec::<(Tag, Vec<Node>)>::new());
    let (mut line, mut counted) = (1, 0);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES).into_offset_iter() {
        if open.is_empty() {
            line += text[counted..range.start].matches('\n').count();
            counted = range.start;
        }
        let node = match event {
            Event::Start(tag) => {
                open.push((tag, Vec::new()));
                continue;
            }
            Event::End(_) => match open.pop() {
                Some((_, children)) if open.len() > DEPTH_MAX => Node::Text(plain(&children)),
                Some((tag, children)) => close(tag, children),
                None => continue,
            },
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Node::Text(text.into_string()),
            Event::Code(code) => Node::Element("code", vec![Node::Text(code.into_string())]),
            Event::TaskListMarker(is_ticked) => Node::Task(is_ticked),
            _ => Node::Text("\n".to_owned()),
        };
        match open.last_mut() {
            Some((_, siblings)) => siblings.push(node),
            None => blocks.push((line, node)),
        }
    }
    blocks
}

fn close(tag: Tag, children: Vec<Node>) -> Node {
    let name = match tag {
        Tag::Link { dest_url, .. } => return Node::Link(dest_url.into_string(), children),
        Tag::HtmlBlock => {
            match plain(&children).trim().strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->")) {
                Some(comment) => return Node::Comment(comment.to_owned()),
                None => "p",
            }
        }
        Tag::Heading { level: HeadingLevel::H1, .. } => "h1",
        Tag::Heading { level: HeadingLevel::H2, .. } => "h2",
        Tag::Heading { .. } => "h3",
        Tag::Paragraph => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::List(None) => "ul",
        Tag::List(Some(_)) => "ol",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        _ => "span",
    };
    Node::Element(name, children)
}

pub fn children(node: Node) -> Vec<Node> {
    if let Node::Element(_, children) = node { children } else { vec![node] }
}

pub fn plain(nodes: &[Node]) -> String {
    let text = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(_, children) | Node::Link(_, children) => plain(children),
        Node::Comment(_) | Node::Task(_) => String::new(),
    };
    nodes.iter().map(text).collect()
}

pub fn draw(nodes: &[Node]) -> Html {
    let node = |node: &Node| match node {
        Node::Text(text) => html! { { text } },
        Node::Element("code", children) if plain(children).chars().count() <= UNBROKEN_CODE_MAX => {
            html! { <code class="short">{ draw(children) }</code> }
        }
        Node::Element(name, children) => html! { <@{*name}>{ draw(children) }</@> },
        Node::Link(address, children) if address.starts_with("https://") || address.starts_with("http://") => {
            html! { <a href={address.clone()} target="_blank" rel="noopener">{ draw(children) }</a> }
        }
        Node::Link(_, children) => draw(children),
        Node::Comment(_) | Node::Task(_) => Html::default(),
    };
    nodes.iter().map(node).collect()
}
