//! Counts what passed and what failed.

use anyhow::{Context, Result};

use crate::godot::Log;

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// A line for each test and each note.
    pub report: String,
}

impl Tally {
    pub fn add_check(&mut self, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(error) => {
                self.report += &format!("FAIL {error:#}\n");
                self.failed += 1;
            }
        }
    }

    pub fn add_run(&mut self, run: Result<Log>) {
        if let Err(error) = run.and_then(|log| self.add_log(&log)) {
            self.add_check(Err(error));
        }
    }

    fn add_log(&mut self, log: &Log) -> Result<()> {
        for (mark, count) in
            [("PASS ", &mut self.passed), ("SKIP ", &mut self.skipped), ("FAIL ", &mut self.failed)]
        {
            *count += log.lines_after(mark).count();
            self.report.extend(log.lines_after(mark).map(|line| format!("{mark}{line}\n")));
        }
        self.report.extend(log.lines_after("NOTE ").map(|note| format!("     {note}\n")));
        log.require_clean()?;
        log.lines_after("TESTS DONE").next().map(drop).context("the tests didn't run to their end")
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(all: I) -> Tally {
        all.fold(Tally::default(), |sum, next| Tally {
            passed: sum.passed + next.passed,
            failed: sum.failed + next.failed,
            skipped: sum.skipped + next.skipped,
            report: sum.report + &next.report,
        })
    }
}
