//! Where lessons come from: the course's folder, an address, or files that a teacher has chosen.

use std::rc::Rc;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{File, Response};
use yew::prelude::*;
use zooscope_core::scenario::{Limit, MAX_BYTES, Problem};
use zooscope_draw::fill;
use zooscope_draw::text::{Language, Phrase, problem};

use crate::app::course::lesson::Lesson;
use crate::app::course::markdown::{self, Node, plain};
use crate::browser::window;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// By its folder's name, or its number.
    Course(String),
    /// The address of its Markdown.
    Address(String),
    Files(Rc<[File]>),
}

#[derive(Debug, Default, PartialEq)]
pub struct Syllabus {
    pub entries: Vec<Entry>,
}

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub chapter: String,
    pub title: String,
    pub name: String,
}

impl Syllabus {
    pub fn read(text: &str) -> Self {
        let (mut entries, mut chapter) = (Vec::new(), String::new());
        for (_, block) in markdown::parse(text) {
            match block {
                Node::Element("h2", title) => chapter = plain(&title),
                Node::Element("ol" | "ul", items) => entries.extend(items.iter().filter_map(|item| {
                    let Node::Element(_, children) = item else { return None };
                    let Node::Link(address, title) = children.first()? else { return None };
                    Some(Entry {
                        chapter: chapter.clone(),
                        title: plain(title),
                        name: address.split('/').next()?.to_owned(),
                    })
                })),
                _ => {}
            }
        }
        Self { entries }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let by_number = name.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let by_name = self.entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(name.trim()));
        by_name.or(by_number.filter(|&index| index < self.entries.len()))
    }
}

fn code(language: Language) -> &'static str {
    &language.tag()[..2]
}

pub async fn syllabus(home: String, language: Language) -> Result<Syllabus, String> {
    Ok(Syllabus::read(&fetch(&format!("{home}lessons/index.{}.md", code(language))).await?))
}

pub async fn glossary(home: String, language: Language) -> Result<Vec<Node>, String> {
    let text = fetch(&format!("{home}lessons/glossary.{}.md", code(language))).await?;
    Ok(markdown::parse(&text).into_iter().map(|(_, block)| block).collect())
}

/// With the syllabus and its place there, if it is one of the course.
pub async fn lesson(
    home: String,
    language: Language,
    source: Source,
) -> Result<(Lesson, Option<(Syllabus, usize)>), String> {
    let (mut place, wanted) = (None, format!("{}.md", code(language)));
    let address = match &source {
        Source::Course(name) => {
            let syllabus = syllabus(home.clone(), language).await?;
            let index = syllabus.position(name).ok_or_else(|| fill!(Phrase::NoSuchLesson, name = name).to_string())?;
            let address = format!("{home}lessons/{}/{wanted}", syllabus.entries[index].name);
            place = Some((syllabus, index));
            address
        }
        Source::Address(address) => address.clone(),
        Source::Files(files) => {
            files.iter().map(File::name).find(|name| name.ends_with(".md")).unwrap_or(wanted.clone())
        }
    };
    let (folder, given) = address.split_at(address.rfind('/').map_or(0, |slash| slash + 1));
    let read = async |name: &str| match &source {
        Source::Files(files) => match files.iter().find(|file| file.name() == name) {
            Some(file) => text_of(file).await,
            None => Err(fill!(Phrase::LessonLacksFile, name = name).to_string()),
        },
        _ => fetch(&format!("{folder}{name}")).await,
    };
    // A lesson of one's own need not be in both languages.
    let translation = if ["en.md", "zh.md"].contains(&given) { read(&wanted).await.ok() } else { None };
    let (name, words) = match translation {
        Some(words) => (&*wanted, words),
        None => (given, read(given).await?),
    };
    let story = read("story.zk").await?;
    let challenge = if words.contains("challenge") { read("challenge.zk").await.ok() } else { None };
    language.speak();
    let lesson = Lesson::read(&words, &story, challenge.as_deref());
    Ok((
        lesson.map_err(|cause| cause.strip_prefix(".md").map_or(cause.clone(), |rest| format!("{name}{rest}")))?,
        place,
    ))
}

async fn fetch(address: &str) -> Result<String, String> {
    let response = window().fetch_with_str(address).await.map(JsValue::unchecked_into::<Response>);
    let buffer = response.ok().filter(Response::ok).and_then(|response| response.array_buffer().ok());
    decode(address, buffer.ok_or_else(|| fill!(Phrase::CannotLoad, name = address).to_string())?).await
}

pub async fn text_of(file: &File) -> Result<String, String> {
    if file.size() > MAX_BYTES as f64 {
        return Err(too_large(&file.name()));
    }
    decode(&file.name(), file.array_buffer()).await
}

async fn decode(name: &str, buffer: Promise) -> Result<String, String> {
    let bytes = Uint8Array::new(&buffer.await.map_err(|_| fill!(Phrase::CannotLoad, name = name).to_string())?);
    if bytes.length() as usize > MAX_BYTES {
        return Err(too_large(name));
    }
    String::from_utf8(bytes.to_vec()).map_err(|_| format!("{name}: {}", Phrase::NotUtf8))
}

fn too_large(name: &str) -> String {
    format!("{name}: {}", problem::problem(&Problem::Limit(Limit::Size)))
}

/// The latest result. The one before stays until it comes, so that a change of language loses no place.
#[hook]
pub fn use_loaded<Key, T, Load>(key: Key, load: impl FnOnce(Key) -> Load + 'static) -> Option<Result<Rc<T>, String>>
where
    Key: Clone + PartialEq + 'static,
    T: 'static,
    Load: Future<Output = Result<T, String>> + 'static,
{
    let loaded = use_state(|| None);
    let setter = loaded.setter();
    use_effect_with(key, move |key| {
        let (loading, wanted) = (load(key.clone()), Rc::new(setter));
        let setter = Rc::downgrade(&wanted);
        yew::platform::spawn_local(async move {
            let result = loading.await.map(Rc::new);
            setter.upgrade().inspect(|setter| setter.set(Some(result)));
        });
        move || drop(wanted)
    });
    Option::clone(&loaded)
}
