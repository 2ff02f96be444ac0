//! Finds license texts among the crates' own files.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::files;

/// How the names of license files start.
const FILES: [&str; 6] = ["licen", "unlicense", "copying", "copyright", "notice", "patents"];
/// A license's SPDX name, and the first and last words of a copy to which no crate added its name.
const STANDARD: [[&str; 3]; 4] = [
    ["Apache-2.0", "Apache License Version 2.0", "END OF TERMS AND CONDITIONS"],
    ["MIT", "Permission is hereby granted", "DEALINGS IN THE SOFTWARE."],
    ["MPL-2.0", "Mozilla Public License Version 2.0", "Public License, v. 2.0."],
    ["Unicode-3.0", "UNICODE LICENSE V3", "of the copyright holder."],
];

/// Where a package of cargo's metadata is unpacked.
pub fn folder(package: &Value) -> &Path {
    let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
    manifest.parent().unwrap_or(manifest)
}

/// The texts that a package comes with.
pub fn shipped(package: &Value) -> Result<Vec<String>> {
    let (folder, mut texts) = (folder(package), Vec::new());
    for file in files::list(folder)? {
        let name = super::archive::name(&file).to_lowercase();
        let is_named =
            package["license_file"].as_str().is_some_and(|named| Path::new(named) == file);
        if is_named || FILES.iter().any(|start| name.starts_with(start)) {
            texts.push(String::from_utf8_lossy(&fs::read(folder.join(file))?).into_owned());
        }
    }
    Ok(texts)
}

/// The texts for an SPDX expression, borrowed from `lenders`. Of several choices, one is enough.
pub fn standard(license: &str, lenders: &[Value]) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for choices in license.replace(['(', ')'], "").replace('/', " OR ").split(" AND ") {
        let text = choices.split(" OR ").find_map(|name| borrow(name, lenders));
        ensure!(
            text.is_some(),
            "no crate in Cargo.lock ships a known text for {choices:?}. Add its words to STANDARD in {}",
            file!()
        );
        texts.extend(text);
    }
    Ok(texts)
}

fn borrow(name: &str, lenders: &[Value]) -> Option<String> {
    let [_, first, last] = STANDARD.iter().find(|known| known[0] == name)?;
    let under_it = lenders
        .iter()
        .filter(|other| other["license"].as_str().is_some_and(|license| license.contains(name)));
    under_it.flat_map(shipped).flatten().find(|text| {
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        words.starts_with(first) && words.ends_with(last)
    })
}
