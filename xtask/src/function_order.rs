//! Puts functions that are alike side by side in a wasm module. Gzip looks back only 32 kB, so this saves a fortieth.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload, TypeRef};

/// Functions are alike if they share runs of this many bytes.
const RUN: usize = 6;
/// A run that more functions have says little about them.
const COMMON: usize = 200;
/// Over this many bytes, the likeness to a function that was placed earlier fades.
const FADE: f64 = 8_000.0;

/// Names each function of a module that has no names by its place, for wasm-opt's `--reorder-functions-by-name`.
pub fn name_by_place(mut module: Vec<u8>) -> Result<Vec<u8>> {
    let (mut imports, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(&module) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let (mut names, mut section) = (NameMap::new(), NameSection::new());
    for (index, place) in (imports..).zip(places(&bodies)) {
        names.append(index, &format!("{place:06}"));
    }
    section.functions(&names);
    section.append_to(&mut module);
    Ok(module)
}

/// The next is always the one that is most like those just before it.
fn places(bodies: &[&[u8]]) -> Vec<usize> {
    let runs: Vec<BTreeSet<&[u8]>> = bodies.iter().map(|body| body.windows(RUN).collect()).collect();
    let mut having: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (function, runs) in runs.iter().enumerate() {
        runs.iter().for_each(|run| having.entry(run).or_default().push(function));
    }
    let (mut places, mut shared) = (vec![0; bodies.len()], vec![0.0; bodies.len()]);
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    for place in 0..bodies.len() {
        let likeness = |index: usize| shared[left[index]] / (runs[left[index]].len() + 10) as f64;
        let best = (0..left.len()).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))).expect("one is left");
        let function = left.remove(best);
        places[function] = place;
        let fading = FADE / (FADE + bodies[function].len() as f64);
        left.iter().for_each(|&other| shared[other] *= fading);
        for others in runs[function].iter().map(|run| &having[run]).filter(|others| others.len() < COMMON) {
            others.iter().for_each(|&other| shared[other] += 1.0 / others.len() as f64);
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_that_are_alike_become_neighbours() {
        let places = places(&[b"0 one two three", b"1 alpha beta", b"2 one two three", b"3 alpha beta"]);
        assert_eq!([places[0].abs_diff(places[2]), places[1].abs_diff(places[3])], [1, 1]);
    }
}
