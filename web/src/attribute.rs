//! What the address in an element's `src` stands for.

/// A lesson is Markdown, and all else is a scenario. `www/loader/source.js` tells them apart in the same way.
pub fn is_lesson(address: &str) -> bool {
    without_query(address).0.to_ascii_lowercase().ends_with(".md")
}

/// The path, and what follows it.
pub fn without_query(address: &str) -> (&str, &str) {
    address.split_at(address.find(['?', '#']).unwrap_or(address.len()))
}
