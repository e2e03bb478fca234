//! Numbers a wasm module's imports. Their names end in hashes, which gzip cannot shorten, in the module and again in its glue.

use anyhow::{Result, bail, ensure};
use wasm_encoder::{EntityType, ImportSection, Module, RawSection};
use wasmparser::{Parser, Payload, TypeRef};

/// Returns the module, and changes the glue to match.
pub fn shorten(module: &[u8], glue: &mut String) -> Result<Vec<u8>> {
    let mut shorter = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        if let Payload::ImportSection(section) = payload {
            let mut imports = ImportSection::new();
            for (index, import) in section.into_imports().enumerate() {
                let import = import?;
                let TypeRef::Func(signature) = import.ty else { bail!("the import {} is no function", import.name) };
                let key = format!(" {}: ", import.name);
                ensure!(glue.matches(&key).count() == 1, "the glue does not define {} once", import.name);
                *glue = glue.replace(&key, &format!(" i{index}: "));
                imports.import(import.module, &format!("i{index}"), EntityType::Function(signature));
            }
            shorter.section(&imports);
        } else if let Some((id, range)) = payload.as_section() {
            shorter.section(&RawSection { id, data: &module[range] });
        }
    }
    Ok(shorter.finish())
}
