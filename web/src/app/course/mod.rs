//! The course. Lessons are data, in `www/lessons/`.

mod attempt;
mod challenge;
mod index;
mod lesson;
mod library;
mod markdown;
mod mistakes;
mod own;
mod page;
mod progress;
#[cfg(test)]
mod short_cuts;
#[cfg(test)]
mod tests;
mod words;

pub use index::Index;
pub use library::Source;
pub use page::LessonPage;
