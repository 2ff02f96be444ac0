//! Judges a run by its log, since Godot exits with 0 after script errors, shader errors and leaks.
//!
//! A test prints `EXPECT: text` before it provokes a message. That message must then appear, and may
//! repeat, before the next `TEST` line. After `ALLOW: text` it may also stay away.

use std::process::ExitStatus;

use anyhow::{Result, ensure};

const FAULT_MARKS: [&str; 6] =
    ["ERROR:", "WARNING:", "leaked", "Leaked", "panicked", "Program crashed"];
/// What the engine says of a virtual display, of CI's user, of any OBJ file that Blender wrote and of
/// older glTF materials.
const NOT_OURS: [&str; 4] = [
    "Could not set V-Sync mode",
    "as `root`/superuser",
    "OBJ: Ambient light",
    "specular and glossiness workflow",
];

pub struct Log {
    pub text: String,
    status: ExitStatus,
}

impl Log {
    pub fn new(text: String, status: ExitStatus) -> Log {
        Log { text, status }
    }

    /// What follows `prefix` on each line that starts with it.
    pub fn lines_after<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.lines().filter_map(move |line| line.strip_prefix(prefix))
    }

    pub fn faults(&self) -> Vec<String> {
        let mut faults = faults_in(&self.text);
        if !self.status.success() {
            let lines: Vec<&str> = self.text.lines().collect();
            let last = lines[lines.len().saturating_sub(8)..].join("\n");
            faults.push(format!("Godot ended with {}, after:\n{last}", self.status));
        }
        faults
    }

    pub fn require_clean(&self) -> Result<()> {
        let faults = self.faults();
        ensure!(
            faults.is_empty(),
            "Godot reported:\n{}",
            faults[..faults.len().min(20)].join("\n")
        );
        Ok(())
    }
}

fn faults_in(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().chain(["TEST"]).collect();
    let mut faults = Vec::new();
    let mut expected: Vec<(&str, bool)> = Vec::new();
    let mut test = "";
    for (at, line) in lines.iter().enumerate() {
        if line.starts_with("TEST") {
            let unmet = expected.drain(..).filter(|(_, met)| !met);
            faults.extend(unmet.map(|(text, _)| format!("{test}: the log lacks {text:?}")));
            test = line;
        } else if let Some(text) = line.strip_prefix("EXPECT: ") {
            expected.push((text, false));
        } else if let Some(text) = line.strip_prefix("ALLOW: ") {
            expected.push((text, true));
        } else if FAULT_MARKS.iter().any(|mark| line.contains(mark)) {
            let matching = expected.iter_mut().filter(|(text, _)| line.contains(text));
            let is_expected = matching.map(|(_, met)| *met = true).count() > 0;
            if !is_expected && !NOT_OURS.iter().any(|known| line.contains(known)) {
                faults.push(format!("{test}: {line}\n{}", lines[at + 1]));
            }
        }
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::faults_in;

    #[test]
    fn errors_warnings_and_leaks_are_faults() {
        assert!(faults_in("Godot Engine\nTEST a\nPASS a\n").is_empty());
        for line in ["SCRIPT ERROR: x", "SHADER ERROR: x", "WARNING: x", "2 RIDs were leaked"] {
            assert_eq!(faults_in(&format!("TEST a\n{line}\n")).len(), 1, "{line}");
        }
    }

    #[test]
    fn an_expectation_must_be_met_within_its_own_test() {
        assert!(faults_in("TEST a\nEXPECT: size\nERROR: bad size\n").is_empty());
        assert_eq!(faults_in("TEST a\nEXPECT: size\n").len(), 1);
        assert_eq!(faults_in("TEST a\nEXPECT: size\nTEST b\nERROR: bad size\n").len(), 2);
    }

    #[test]
    fn an_allowed_message_may_stay_away() {
        assert!(faults_in("TEST a\nALLOW: size\n").is_empty());
        assert_eq!(faults_in("TEST a\nALLOW: size\nERROR: bad size\nERROR: other\n").len(), 1);
    }
}
