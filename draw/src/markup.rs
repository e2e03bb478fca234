//! A drawing as plain elements, to be read and written without a browser.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};
use yew::Html;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

/// Pictures are drawn by plain functions, so there is no component to expand.
pub fn nodes(html: &Html) -> Vec<Node> {
    match html {
        Html::VText(text) => vec![Node::Text(text.text.to_string())],
        Html::VList(list) => list.iter().flat_map(nodes).collect(),
        Html::VTag(tag) => vec![Node::Element(Element {
            tag: tag.tag().to_owned(),
            attributes: tag.attributes.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            children: tag.children().map(nodes).unwrap_or_default(),
        })],
        _ => Vec::new(),
    }
}

pub fn write(html: &Html) -> String {
    nodes(html).iter().map(Node::markup).collect()
}

impl Node {
    pub fn markup(&self) -> String {
        match self {
            Self::Text(text) => encode_text(text).into_owned(),
            Self::Element(element) => element.around(&element.children.iter().map(Self::markup).collect::<String>()),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Element(element) => element.children.iter().map(Self::text).collect(),
        }
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| &*attribute.1)
    }

    /// Its tags, with this markup between them.
    pub fn around(&self, inside: &str) -> String {
        let mut markup = format!("<{}", self.tag);
        for (name, value) in self.attributes.iter().filter(|(_, value)| !value.is_empty()) {
            _ = write!(markup, " {name}=\"{}\"", encode_double_quoted_attribute(value));
        }
        markup + &if inside.is_empty() { "/>".to_owned() } else { format!(">{inside}</{}>", self.tag) }
    }
}
