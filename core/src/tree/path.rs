//! Znode paths, and the rules that a client checks before it sends one (`PathUtils`).

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use serde::Serialize;
use thiserror::Error;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Path(Rc<str>);

/// Worded as ZooKeeper words them, since zkCli prints these.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum PathError {
    #[error("Path length must be > 0")]
    Empty,
    #[error("Path must start with / character")]
    Relative,
    #[error("Path must not end with / character")]
    TrailingSlash,
    #[error("Invalid path string \"{path}\" caused by {reason} @{index}")]
    Invalid { path: String, reason: &'static str, index: usize },
}

impl Path {
    pub fn root() -> Self {
        Self("/".into())
    }

    pub fn parse(text: &str) -> Result<Self, PathError> {
        validate(text).map(|()| Self(text.into()))
    }

    /// The start of a sequential node's path. It may end in a slash, since digits will follow.
    pub fn parse_prefix(text: &str) -> Result<Self, PathError> {
        validate(&format!("{text}1")).map(|()| Self(text.into()))
    }

    /// For text that was a path before.
    pub(crate) fn trusted(text: Rc<str>) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The last segment; empty for the root.
    pub fn name(&self) -> &str {
        self.split().1
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        match self.split().0 {
            "" => Self::root(),
            parent => Self(parent.into()),
        }
    }

    pub fn child(&self, name: &str) -> Self {
        Self([self.0.trim_end_matches('/'), "/", name].concat().into())
    }

    /// Whether it is `top`, or lies anywhere below it.
    pub fn is_within(&self, top: &Self) -> bool {
        top.is_root() || self.0.strip_prefix(&*top.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The child of this path that `descendant` lies within; `None` if they are the same.
    pub(crate) fn step_towards(&self, descendant: &Self) -> Option<Self> {
        let name = descendant.0[self.0.len()..].split('/').find(|name| !name.is_empty())?;
        Some(self.child(name))
    }

    pub(crate) fn is_root(&self) -> bool {
        &*self.0 == "/"
    }

    pub(crate) fn is_sibling_of(&self, other: &Self) -> bool {
        self.split().0 == other.split().0
    }

    pub(crate) fn with_sequence(&self, number: i32) -> Self {
        Self(format!("{}{number:010}", self.0).into())
    }

    fn split(&self) -> (&str, &str) {
        // Every lookup in the tree comes through here, and `rsplit_once` is slow on short names.
        let slash = self.0.bytes().rposition(|byte| byte == b'/').unwrap_or(0);
        (&self.0[..slash], &self.0[slash + 1..])
    }
}

/// By parent, then by name, so that siblings are neighbours in a sorted map.
impl Ord for Path {
    fn cmp(&self, other: &Self) -> Ordering {
        self.split().cmp(&other.split())
    }
}

impl PartialOrd for Path {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl AsRef<str> for Path {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn validate(path: &str) -> Result<(), PathError> {
    match path {
        "" => return Err(PathError::Empty),
        "/" => return Ok(()),
        _ if !path.starts_with('/') => return Err(PathError::Relative),
        _ if path.ends_with('/') => return Err(PathError::TrailingSlash),
        _ => {}
    }
    const SLASH: u16 = b'/' as u16;
    const DOT: u16 = b'.' as u16;
    // Java counts positions in UTF-16 units.
    let units: Vec<u16> = path.encode_utf16().collect();
    for index in 1..units.len() {
        let ends_segment = units.get(index + 1).is_none_or(|&next| next == SLASH);
        let reason = match units[..=index] {
            [.., 0] => "null character not allowed",
            [.., SLASH, SLASH] => "empty node name specified",
            [.., SLASH, DOT] | [.., SLASH, DOT, DOT] if ends_segment => "relative paths not allowed",
            [.., 0x01..=0x1f | 0x7f..=0x9f | 0xd800..=0xf8ff | 0xfff0..=0xffff] => "invalid character",
            _ => continue,
        };
        return Err(PathError::Invalid { path: path.to_owned(), reason, index });
    }
    Ok(())
}
